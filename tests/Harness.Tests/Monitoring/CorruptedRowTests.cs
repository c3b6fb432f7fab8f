using CsCheck;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Protocol;
using Harness.Tests.Analysis;

namespace Harness.Tests.Monitoring;

public sealed class CorruptedRowTests : ResponsesTest
{
    private const int Cases = 200;

    /// <summary>A digit that is typed twice, lost or wrong, a slipped decimal point, and a lost cell.</summary>
    private static readonly Gen<Func<string, string>> Slips = Gen.Select(
            Gen.Int[0, 5],
            Gen.Int[0, 99],
            Gen.Char['0', '9']
        )
        .Select<(int Kind, int Place, char Digit), Func<string, string>>(slip =>
            cell =>
            {
                var at = slip.Place % cell.Length;
                return slip.Kind switch
                {
                    0 => cell.Insert(at, $"{slip.Digit}"),
                    1 => cell.Remove(at, 1),
                    2 => cell.Remove(at, 1).Insert(at, $"{slip.Digit}"),
                    3 => cell + "0",
                    4 => "0",
                    _ => "",
                };
            }
        );

    [Theory(Explicit = true)]
    [InlineData("clean", 100)]
    [InlineData("clean", 70)]
    [InlineData("times-iso", 100)]
    [InlineData("hold-one-session-lost", 100)]
    public void One_corrupted_row_of_a_case_moves_the_capacity_little_or_warns(string name, int percentKept)
    {
        var lines = File.ReadAllLines(CasePath(name));
        CheckEachSlip(lines[0], lines[1..(1 + ((lines.Length - 1) * percentKept / 100))]);
    }

    [Theory]
    [InlineData(150)]
    [InlineData(70)]
    public void One_corrupted_row_of_a_noisy_ramp_moves_the_capacity_little_or_warns(int users)
    {
        var ramp = RunAnalysis.Estimate(new QueueingModel { Users = users, ProbeShare = 0.04 }.Ramp(seed: 3)).ByLoad;
        var rows = ramp.OrderBy(response => response.AtMs)
            .Select(response => $"{At(response.AtMs / 1000)},{response.Load},{response.Ms:0}");
        CheckEachSlip(Timed, [.. rows]);
    }

    private static IEnumerable<string> Warnings(RunResult result) =>
        result.Findings.Where(finding => finding.Severity >= Severity.Warning).Select(finding => finding.Id);

    private void CheckEachSlip(string header, string[] rows)
    {
        var sound = Analyze(header, rows);
        var last = rows.Length - 1;
        // The ends of a file set its baseline and its peak.
        var anyRow = Gen.OneOf(Gen.Int[0, last], Gen.Int[0, last], Gen.Int[0, 2], Gen.Int[last - 2, last]);
        var read = 0;
        Gen.Select(anyRow, Gen.Int[0, header.Count(letter => letter == ',')], Slips)
            .Check(
                sample =>
                {
                    var (row, column, slip) = sample;
                    var cells = rows[row].Split(',');
                    cells[column] = slip(cells[column]);
                    var corrupted = rows.ToArray();
                    corrupted[row] = string.Join(',', cells);
                    if (TryAnalyze(header, corrupted) is not { } result)
                        return;
                    read++;
                    var moved = (result.Capacity.Sessions / sound.Capacity.Sessions) - 1;
                    Assert.True(
                        moved is > -0.05 and < 0.05 || Warnings(result).Except(Warnings(sound)).Any(),
                        $"Line {row + 2} as {corrupted[row]} moved the capacity by {moved:0%} in silence."
                    );
                },
                Cases
            );
        Assert.InRange(read, Cases / 2, Cases);
    }

    /// <returns>Null when the file is refused.</returns>
    private RunResult? TryAnalyze(string header, string[] rows)
    {
        try
        {
            return Analyze(header, rows);
        }
        catch (BadInputException)
        {
            return null;
        }
    }
}
