using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

internal static class MissingBreakdowns
{
    public static Finding? Check(RunResult result)
    {
        var run = result.Run;
        var couldTell =
            run.Imports.Logons.Count > 0
            || run.Machines.Any(machine =>
                machine.Role == Runs.MachineRole.SessionHost
                && machine.Facts.GetValueOrDefault(Facts.System, "").Contains("Windows")
            );
        var done = run.Sessions.Where(session => session.LogonMs is not null).ToList();
        return couldTell && done.Count(session => !IsOfHost(session.Breakdown)) is > 0 and var count
            ? Finding.Info(
                "no-breakdown",
                $"{count:#,0} of {Say.Count(done.Count, "logon")} could not be broken down into phases.",
                "Run the monitor on each session host as an account that may read its logs, or import them. A session that only reconnects has no logon."
            )
            : null;
    }

    public static IEnumerable<Finding> Phases(RunResult result) =>
        result.Simulated
            ? []
            : LogonChecks.Of(
                [
                    .. result
                        .Run.Sessions.Select(session => session.Breakdown)
                        .OfType<Logon>()
                        .Where(logon => IsOfHost(logon) && logon.Phases.Any(phase => phase.StartMs is not null)),
                ],
                result
                    .Run.Imports.Imports.SelectMany(import => import.Events)
                    .Select(happened => happened.Source)
                    .ToHashSet()
            );

    private static bool IsOfHost(Logon? logon) =>
        logon is not null
        && (
            logon.Phases.Count == 0
            || logon.Phases.Any(phase =>
                phase.Name is not (PhaseNames.Broker or PhaseNames.WorkloadReady or PhaseNames.Unattributed)
            )
        );
}
