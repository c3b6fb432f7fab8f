using Harness.Analysis.Results;

namespace Harness.Analysis.Gating;

internal static class RunGates
{
    public static IReadOnlyList<GateResult> Of(RunResult result) =>
        [
            .. OnTotals(result),
            .. LogonGates.Of(result),
            .. OnSessions(result),
            .. HoldGates.Of(result),
            .. TimerGates.Of(result),
            .. CounterGates.Of(result),
        ];

    private static IEnumerable<GateResult> OnTotals(RunResult result)
    {
        var gates = result.Run.Setup.Gates;
        var capacity = result.Capacity.Sessions;
        if (gates.MinCapacity is { } least)
            yield return new GateResult(GateResult.MinCapacity, least, capacity, capacity >= least);
        if (gates.MaxBaseline?.TotalMilliseconds is { } slowestMs)
            yield return GateResult.AtMost(
                GateResult.MaxBaseline,
                slowestMs,
                result.BaselineMs,
                GateResult.Milliseconds
            );
    }

    private static IEnumerable<GateResult> OnSessions(RunResult result)
    {
        var gates = result.Run.Setup.Gates;

        // Whether a dead session is known to be its agent's fault depends on a monitor, and must not decide a gate.
        var stopped = result.Sessions.Stuck + result.Sessions.AgentFailed;
        if (gates.MaxStuck is { } stuck)
            yield return GateResult.AtMost("max_stuck", stuck, stopped);
        if (gates.MaxFailed is { } failed)
            yield return GateResult.AtMost("max_failed", failed, result.Sessions.Failed);
        if (gates.MaxDisconnected is { } disconnected)
            yield return GateResult.AtMost("max_disconnected", disconnected, result.Sessions.Disconnected);
    }
}
