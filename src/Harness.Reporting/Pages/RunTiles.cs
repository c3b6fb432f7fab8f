using System.Diagnostics;
using Harness.Analysis;
using Harness.Analysis.Holds;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Sizing;

namespace Harness.Reporting.Pages;

/// <summary>The few figures at the top of a run's page, which differ with the kind of test.</summary>
internal static class RunTiles
{
    public static List<Tile> Of(RunResult result)
    {
        var tiles = result.Test switch
        {
            TestKind.Ramp => OfRamp(result),
            TestKind.Dwell => OfDwell(result),
            TestKind.Steady => OfSteady(result),
            TestKind.Storm => OfStorm(result),
            _ => throw new UnreachableException($"A {result.Test} test has no tiles."),
        };
        if (result.Bottleneck is { } bottleneck)
            tiles.Add(Of(bottleneck));
        tiles.Add(new Tile("Baseline", Say.Time(result.BaselineMs), $"threshold {Say.Time(result.ThresholdMs)}"));
        if (result.Logons?.TotalMs is { } logon)
            tiles.Add(new Tile("Median logon", Say.Time(logon.Median), $"95% within {Say.Time(logon.P95)}"));
        return tiles;
    }

    public static Tile Of(Bottleneck bottleneck) =>
        new("Bottleneck", Say.Capital(bottleneck.Resource), bottleneck.Evidence);

    private static Tile CapacityOf(RunResult result) =>
        new("Capacity", Sessions(result.Capacity.Sessions, result.Capacity.Reached), Say.Basis(result.Capacity));

    private static List<Tile> OfDwell(RunResult result)
    {
        var capacity = result.Valid ? CapacityOf(result) : new Tile("Capacity", Say.Missing, "the dwell was rejected");
        if (result.Dwell is not { } dwell)
            return [capacity];
        return
        [
            capacity,
            new("Logged on", Say.Number(dwell.LoggedOn), $"sessions, for a guess of {Say.Load(dwell.Guess)}"),
            new("Slow responses", HoldWords.Share(dwell.SlowShare), "while counted; about half at the capacity"),
        ];
    }

    private static List<Tile> OfRamp(RunResult result) =>
        [
            CapacityOf(result),
            new(
                "VSImax-style",
                Sessions(result.Vsimax.Sessions, result.Vsimax.Reached),
                "sessions; not comparable with Login VSI's own"
            ),
            new(
                "Onset of slowdown",
                Sessions(result.Onset.Sessions, result.Onset.Reached),
                "sessions; responses are then 25% slower than the baseline"
            ),
        ];

    private static List<Tile> OfSteady(RunResult result)
    {
        if (result.Hold is not { } hold)
            return [];

        var worstShare = HoldWords.Share(hold.Windows.Max(window => window.SlowShare));
        var limit = HoldWords.Share(hold.MaxSlowShare);
        return
        [
            new("Load", Say.Number(hold.Sessions), $"sessions, {HoldWords.Verdict(hold)}"),
            new("Slow responses", worstShare, $"in the worst window; the limit is {limit}"),
            new("Drift", HoldWords.Share(hold.Drift), "of the response, from the first window to the last"),
        ];
    }

    private static List<Tile> OfStorm(RunResult result) =>
        [
            new("Ready", Say.Number(result.ReadySessions), $"of {Say.Count(result.PlannedSessions, "session")}"),
            new("All ready after", Say.Time(result.AllReadyMs), "from the start of the storm"),
            new("Slowest logon", Say.Time(result.Logons?.TotalMs?.Max), "of those that finished"),
        ];

    private static string Sessions(double? sessions, bool reached)
    {
        if (sessions is null)
            return Say.Missing;
        var atLeast = reached ? "" : "≥ ";
        return $"{atLeast}{Math.Floor(sessions.Value):#,0}";
    }
}
