using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Control.Storage;
using Harness.Control.Studies;
using Harness.Protocol;

namespace Harness.Tests.Control;

public sealed class DamagedRunTests
{
    [Fact]
    public void A_run_with_damaged_bytes_is_read_or_refused()
    {
        using var scratch = new Scratch();
        var whole = File.ReadAllBytes(Repository.PathOf("tests/compatibility/1/run/run.db"));
        var random = new Random(9);
        var refused = 0;
        for (var i = 0; i < 300; i++)
        {
            var damaged = whole.ToArray();
            for (var spots = random.Next(1, 12); spots > 0; spots--)
                random.NextBytes(damaged.AsSpan(random.Next(whole.Length - 4), random.Next(1, 4)));
            File.WriteAllBytes(scratch["run.db"], damaged);
            var error = Record.Exception(() =>
                Harness.Reporting.Data.Json.Of(RunAnalysis.Analyze(RunSource.Open(scratch.Root)))
            );
            Assert.True(error is null or BadInputException, $"Case {i}: {error}");
            refused += error is null ? 0 : 1;
        }
        Assert.InRange(refused, 50, 280);
    }

    [Fact]
    public void A_run_that_was_cut_short_is_never_read_as_a_smaller_one()
    {
        using var scratch = new Scratch();
        var whole = File.ReadAllBytes(Repository.PathOf("tests/compatibility/1/run/run.db"));
        File.WriteAllBytes(scratch["run.db"], whole);
        Assert.NotEmpty(RunSource.Open(scratch.Root).Responses);

        for (var length = 0; length < whole.Length; length += 1021)
        {
            File.WriteAllBytes(scratch["run.db"], whole[..length]);
            Assert.Throws<BadInputException>(() => RunSource.Open(scratch.Root));
        }
    }

    [Fact]
    public void A_damaged_journal_is_read_or_refused()
    {
        using var scratch = new Scratch();
        var stored = Repository.PathOf("tests/compatibility/1/experiment");
        foreach (var run in Directory.GetDirectories(stored))
            Directory.CreateSymbolicLink(scratch[Path.GetFileName(run)], run);

        Damage.IsSurvived(File.ReadAllText(Path.Combine(stored, "experiment.json")), least: 20, text =>
        {
            scratch.Write("experiment.json", text);
            Harness.Reporting.Data.Json.Of(StudyAnalysis.Compare(StudySource.Open([scratch.Root], new())));
        });
    }
}
