using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>A host that sends a session no frames is spared their encoding, and so looks stronger than it is.</summary>
internal static class StoppedFrames
{
    /// <summary>A frame may take this long to arrive from a saturated host.</summary>
    private const double ToArriveMs = 10_000;

    /// <summary>One window may come and go between two frames.</summary>
    private const int LeastDrawings = 2;

    private const double DoubtfulShare = 0.05;

    private const string ProbesEditor = "probe.editor-start";

    /// <summary>The kinds of step that always change the screen, each with a setting that it always has.</summary>
    private static readonly (string Kind, string Setting)[] DrawingSteps =
    [
        ("start", ".start.command"),
        ("type", ".type.text"),
    ];

    public static Finding? Check(RunResult result)
    {
        var counted = result.Run.Sessions.Where(session => session.Received is not null).ToList();
        if (!counted.Exists(session => session.Received!.Gaps.Count > 0))
            return null;

        var drawings = Drawings(result).ToLookup(step => step.Session);
        var stopped = (
            from session in counted
            let gap = session.Received!.Gaps.FirstOrDefault(gap => HidesDrawings(gap, drawings[session.Number]))
            where gap is not null
            orderby gap.FromMs
            select (session.User, Gap: gap)
        ).ToList();
        if (stopped is not [var first, ..])
            return null;

        var frozenFor = Say.Time(first.Gap.ToMs - first.Gap.FromMs);
        var frozenFrom = Elapsed.Spell(first.Gap.FromMs);
        var finding = Finding.Warning(
            "frames-stopped",
            $"In {stopped.Count} of {Say.Count(counted.Count, "session")}, "
                + "the client got no frames while the workload changed the screen. "
                + $"The first was {first.User}, for {frozenFor} from {frozenFrom} into the run. "
                + "A user would see a frozen screen, and the host is spared some work.",
            "On Windows Server 2025, install the latest cumulative update, "
                + "and turn off Continuous Network Detect in the policy 'Select network detection on the server'. "
                + "Otherwise check the network to the launcher."
        );
        var doubt =
            stopped.Count >= DoubtfulShare * counted.Count ? "the host stopped sending some sessions' screens" : null;
        return finding with { Doubt = doubt };
    }

    private static bool HidesDrawings(FrameGap gap, IEnumerable<StepTiming> drawings) =>
        drawings.Count(step => step.AtMs > gap.FromMs && step.AtMs + step.Ms < gap.ToMs - ToArriveMs) >= LeastDrawings;

    private static IEnumerable<StepTiming> Drawings(RunResult result)
    {
        var names = NamesOfDrawingSteps(result.Run.Setup.Settings).Append(ProbesEditor).ToHashSet();

        // A step without a name is called like "step 3 (type)".
        var endings = DrawingSteps.Select(step => $"({step.Kind})").ToList();
        bool Draws(StepTiming step) =>
            step.Kind == EventKind.Step
                ? endings.Exists(ending => step.Name.EndsWith(ending, StringComparison.Ordinal))
                : names.Contains(step.Name);
        return RunAnalysis.MeasuredSteps(result).Where(step => step.Outcome == Outcome.Ok && Draws(step));
    }

    /// <summary>In a mix, a name that a step of another kind has too tells nothing.</summary>
    private static IEnumerable<string> NamesOfDrawingSteps(IReadOnlyDictionary<string, string> settings)
    {
        const string Name = ".name";
        bool Draws(string nameKey) =>
            DrawingSteps.Any(step => settings.ContainsKey(nameKey[..^Name.Length] + step.Setting));
        return settings
            .Where(setting => setting.Key.Contains(".steps.", StringComparison.Ordinal))
            .Where(setting => setting.Key.EndsWith(Name, StringComparison.Ordinal))
            .GroupBy(setting => setting.Value, setting => setting.Key)
            .Where(keys => keys.All(Draws))
            .Select(keys => keys.Key);
    }
}
