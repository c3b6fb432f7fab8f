using System.Text.Json;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Control.Studies;
using Harness.Monitoring;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.ThisMachine;

/// <summary>The <c>bench</c> command, which has the agent measure this machine.</summary>
public static class Bench
{
    /// <summary>
    /// Each repeat is a process of its own that measures every figure once, so that the repeats span the machine's
    /// drift.
    /// </summary>
    /// <returns>A run for each repeat, and what could not be measured.</returns>
    public static async Task<(List<Replicate> Runs, IReadOnlyList<Finding> Notes)> RunAsync(
        BenchOrder order,
        int repeats,
        Action<string> say,
        CancellationToken cancel
    )
    {
        if (!Directory.Exists(order.Folder))
            throw new BadInputException($"--folder: {order.Folder} is not a folder.");

        var runs = new List<Replicate>();
        var notes = new List<Finding>();
        var prefix = Figure.BenchPrefix + (order.Beside == BenchLoad.Idle ? "" : $"beside_{Say.Word(order.Beside)}.");
        for (var repeat = 1; repeat <= repeats; repeat++)
        {
            say($"Repeat {repeat} of {repeats}");
            var json = JsonSerializer.Serialize(order, Wire.Default.BenchOrder);
            var events = await Errand.RunAsync("bench", json, heard: (_, _) => { }, cancel);

            var measured = events.Where(happened => happened.Outcome == Outcome.Ok);
            runs.Add(new Replicate($"{repeat}") { Given = [.. measured.Select(figure => ReadingOf(figure, prefix))] });

            foreach (var skipped in events.Where(happened => happened.Outcome != Outcome.Ok))
                notes.Add(Finding.Info("not-measured", skipped.Detail!, "The other figures stand."));
        }

        return (runs, Finding.Merge(notes));
    }

    /// <summary>The repeats that a file holds already, to which new ones are added.</summary>
    public static IReadOnlyList<Replicate> Earlier(string file)
    {
        if (!File.Exists(file))
            return [];

        var study = StudySource.Open([file], new());
        if (study is { Configurations: [{ Runs: var runs }] } && runs.All(IsBenchmark))
            return runs;

        throw new BadInputException(
            $"{file} exists and holds other data than that of `bench`, so nothing is added to it. "
                + "Choose another name with --out."
        );
    }

    private static bool IsBenchmark(Replicate run) =>
        run.Given.Count > 0 && run.Given.All(reading => reading.Figure.IsBenchmark);

    private static Reading ReadingOf(AgentEvent measured, string prefix)
    {
        var figure = GivenFigure.Named(prefix + measured.Name, new Dictionary<string, Direction>());
        return new Reading(figure, measured.Value);
    }
}
