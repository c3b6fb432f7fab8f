using Harness.Protocol.Messages;

namespace Harness.Analysis.Results;

/// <summary>A gate whose figure was not measured fails. "At least N" passes a gate on capacity only if N does.</summary>
public sealed record GateResult(string Name, double Limit, double? Value, bool Passed)
{
    private const string Baseline = "max_baseline",
        Logon = "max_logon_p95";

    /// <summary>A limit or a value of this gate, with its unit.</summary>
    public string Spell(double? figure) => Name is Baseline or Logon ? Say.Time(figure) : Say.Number(figure);

    internal static IReadOnlyList<GateResult> Of(RunResult result)
    {
        var gates = result.Run.Setup.Gates;
        var saturatedAt = result.WhenPast(result.Capacity);
        var logon = Spread.Of(
            result
                .Run.Sessions.Where(session => session.LaunchedMs < saturatedAt)
                .Select(session =>
                    session.End == SessionEnd.TimedOut ? session.EndedMs - session.LaunchedMs : session.LogonMs
                )
        );
        GateResult?[] checks =
        [
            gates.MinCapacity is { } least
                ? new("min_capacity", least, result.Capacity.Sessions, result.Capacity.Sessions >= least)
                : null,
            AtMost(Baseline, gates.MaxBaseline?.TotalMilliseconds, result.BaselineMs),
            AtMost(Logon, gates.MaxLogonP95?.TotalMilliseconds, logon?.P95),
            AtMost("max_stuck", gates.MaxStuck, result.Sessions.Stuck),
            AtMost("max_failed", gates.MaxFailed, result.Sessions.Failed),
        ];
        return [.. checks.OfType<GateResult>()];
    }

    private static GateResult? AtMost(string name, double? most, double? value) =>
        most is { } limit ? new(name, limit, value, value <= limit) : null;
}
