using System.Text.Json;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Control.Studies;
using Harness.Monitoring;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.ThisMachine;

public static class Bench
{
    /// <summary>Each repeat is a process of its own that measures every figure once, so that the repeats span the machine's drift.</summary>
    /// <returns>A run for each repeat, and what could not be measured.</returns>
    public static async Task<(List<Replicate> Runs, IReadOnlyList<Finding> Notes)> RunAsync(
        BenchOrder order,
        int repeats,
        Action<string> say,
        CancellationToken cancel
    )
    {
        if (!Directory.Exists(order.Folder))
            throw new BadInputException($"--folder: {order.Folder} is no folder.");
        var runs = new List<Replicate>();
        var notes = new List<Finding>();
        var prefix = Figure.BenchPrefix + (order.Beside == BenchLoad.Idle ? "" : $"beside_{Say.Word(order.Beside)}.");
        for (var repeat = 1; repeat <= repeats; repeat++)
        {
            say($"Repeat {repeat} of {repeats}");
            var events = (
                await Errand.RunAsync(
                    "bench",
                    JsonSerializer.Serialize(order, Wire.Default.BenchOrder),
                    (_, _) => { },
                    cancel
                )
            ).ToLookup(happened => happened.Outcome == Outcome.Ok);
            runs.Add(
                new($"{repeat}")
                {
                    Given =
                    [
                        .. events[true]
                            .Select(figure => new Reading(
                                GivenFigure.Named(prefix + figure.Name, new Dictionary<string, Direction>()),
                                figure.Value
                            )),
                    ],
                }
            );
            notes.AddRange(
                events[false]
                    .Select(skipped => Finding.Info("not-measured", skipped.Detail!, "The other figures stand."))
            );
        }
        return (runs, Finding.Merge(notes));
    }

    /// <summary>The repeats that a file holds already, to which new ones are added.</summary>
    public static IReadOnlyList<Replicate> Earlier(string file) =>
        !File.Exists(file) ? []
        : StudySource.Open([file], new()) is { Configurations: [{ Runs: var runs }] }
        && runs.All(run => run.Given.Count > 0 && run.Given.All(reading => reading.Figure.IsBenchmark))
            ? runs
        : throw new BadInputException(
            $"{file} exists and holds other data than that of `bench`, so nothing is added to it. Choose another name with --out."
        );
}
