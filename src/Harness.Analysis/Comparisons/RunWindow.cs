using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Comparisons;

/// <summary>A run from the start of its ramp until its load first passes a number.</summary>
internal sealed class RunWindow(RunResult result, double load)
{
    private const double MsInMinute = 60_000;

    private readonly double _fromMs = result.Run.Timeline?.RampMs ?? 0;
    private readonly double _toMs = Math.Min(
        result.MeasuredUntilMs,
        result.Activity?.Load.FirstAbove(load) ?? double.PositiveInfinity
    );

    public IEnumerable<Response> Responses =>
        result.ByLoad.Where(response =>
            response.Phase != Phase.Baseline && response.Load <= load && Covers(response.AtMs)
        );

    public IEnumerable<StepTiming> Steps => result.Run.Steps.Where(step => Covers(step.AtMs));

    public IEnumerable<Sample> Samples =>
        result.Run.Samples.Where(sample => sample.Role != MachineRole.Launcher && Covers(sample.AtMs));

    public IEnumerable<Session> Logons =>
        result.Run.Sessions.Where(session => session.LogonMs is not null && session.LaunchedMs < _toMs);

    /// <summary>Steps completed by the average session in a minute.</summary>
    public double? StepRate()
    {
        var changes = result.Activity?.Load.Changes.Append((AtMs: _toMs, Count: 0)).ToList() ?? [];
        var sessionMs = changes.Zip(changes.Skip(1), (from, to) => from.Count * OverlapMs(from.AtMs, to.AtMs)).Sum();
        var done = Steps.Count(step => step is { IsOfWorkload: true, Outcome: Outcome.Ok });
        return sessionMs > 0 && done > 0 ? MsInMinute * done / sessionMs : null;
    }

    private double OverlapMs(double fromMs, double toMs) =>
        Math.Max(0, Math.Min(toMs, _toMs) - Math.Max(fromMs, _fromMs));

    private bool Covers(double ms) => ms >= _fromMs && ms < _toMs;
}
