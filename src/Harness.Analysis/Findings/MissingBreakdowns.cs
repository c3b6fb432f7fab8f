using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>Logons whose phases the session host did not tell.</summary>
internal static class MissingBreakdowns
{
    public static Finding? Check(RunResult result)
    {
        var run = result.Run;
        var couldTell = run.Imports.Logons.Count > 0 || run.Machines.Any(IsWindowsSessionHost);
        var loggedOn = run.Sessions.Where(session => session.LogonMs is not null).ToList();
        var missing = loggedOn.Count(session => !IsOfHost(session.Breakdown));
        if (!couldTell || missing == 0)
            return null;

        return Finding.Info(
            "no-breakdown",
            $"{missing:#,0} of {Say.Count(loggedOn.Count, "logon")} could not be broken down into phases.",
            "Run the monitor on each session host as an account that may read its logs, or import them. "
                + "A session that only reconnects has no logon."
        );
    }

    public static IEnumerable<Finding> Phases(RunResult result)
    {
        if (result.Simulated)
            return [];

        var logonsFromEvents = result
            .Run.Sessions.Select(session => session.Breakdown)
            .OfType<Logon>()
            .Where(logon => IsOfHost(logon) && logon.Phases.Any(phase => phase.StartMs is not null))
            .ToList();
        var events = result.Run.Imports.Imports.SelectMany(import => import.Events);
        return LogonChecks.Of(logonsFromEvents, events.Select(happened => happened.Source).ToHashSet());
    }

    private static bool IsWindowsSessionHost(Runs.Machine machine) =>
        machine.Role == Runs.MachineRole.SessionHost
        && machine.Facts.GetValueOrDefault(Facts.System, "").Contains("Windows");

    /// <summary>
    /// Whether the host told of this logon. The controller and the launcher know some phases without it.
    /// </summary>
    private static bool IsOfHost(Logon? logon)
    {
        if (logon is null)
            return false;
        return logon.Phases.Count == 0 || logon.Phases.Any(IsFromHost);
    }

    private static bool IsFromHost(LogonPhase phase) =>
        phase.Name is not (PhaseNames.Broker or PhaseNames.WorkloadReady or PhaseNames.Unattributed);
}
