using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Control.Scenarios;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

/// <summary>
/// Notices when the controller itself stood still. Sessions look silent meanwhile, logons look slow, and agents give
/// up, which would all be read as the host's doing.
/// </summary>
internal sealed class ControllerStallDetector(Scenario scenario, RunClock clock)
{
    /// <summary>
    /// A busy machine can keep the controller waiting for less than this, which is not worth a finding.
    /// </summary>
    private const double NotableMs = 5000;

    private const string Remedy =
        "Keep the controller's machine awake and free of other work, and do not suspend the program. "
        + "On Windows, selecting text in its console stops it.";

    private double _lastLookMs = clock.NowMs;
    private double _stallEndedMs = double.NegativeInfinity;

    /// <summary>
    /// After a stall, sessions look silent until their agents have sent again what they did meanwhile.
    /// </summary>
    public bool IsCatchingUp => clock.NowMs - _stallEndedMs < 2 * Wire.AnswerLimit.TotalMilliseconds;

    /// <summary>Call it at least once a second.</summary>
    /// <param name="areLogonsDue">The controller starts and times logons, which it cannot make up for.</param>
    /// <returns>Null unless the controller stood still since it was last asked.</returns>
    public Finding? Look(bool areLogonsDue)
    {
        var sinceMs = _lastLookMs;
        _lastLookMs = clock.NowMs;
        var stallMs = _lastLookMs - sinceMs;
        if (stallMs < NotableMs)
            return null;

        _stallEndedMs = _lastLookMs;
        var evidence =
            $"The controller stood still for {Say.Time(stallMs)}, from {Elapsed.Spell(sinceMs)} into the run.";
        // An agent waits for one answer, and its patience begins only then.
        var untilAgentsGiveUp = Wire.AnswerLimit + scenario.Controller.PatienceWith(scenario.Target);
        var spoiledTheRamp = areLogonsDue && stallMs >= scenario.Limits.SilentAfter.TotalMilliseconds;
        if (spoiledTheRamp || stallMs >= untilAgentsGiveUp.TotalMilliseconds)
        {
            return Finding.Error(
                "controller-paused",
                $"{evidence} Logons time out and agents give up in that time, which says nothing about the host.",
                $"{Remedy} Then run again."
            );
        }

        var effect = areLogonsDue
            ? "Logons in that time began late, or were timed too long."
            : "The agents kept their events for it.";
        return Finding.Warning("controller-stalled", $"{evidence} {effect}", Remedy);
    }

    /// <summary>Call it after a wait in which nobody could call <see cref="Look"/>.</summary>
    public void Restart() => _lastLookMs = clock.NowMs;
}
