using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Control.Running;
using Harness.Launching;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.Experiments;

/// <summary>Why an experiment must not go on.</summary>
internal static class StopReasons
{
    /// <summary>The next run would try the same password again.</summary>
    public static bool EndangersAccounts(Run run, Target target)
    {
        var wasRejected = run.Sessions.Any(session => session.End == SessionEnd.Rejected);
        // A server that only hangs up, or a client that only shows a dialog, may mean a wrong password too.
        var wasHungUpOn = run.Sessions is [{ End: SessionEnd.Refused }];
        var mayShowDialog = target.Connector is ConnectorKind.Mstsc or ConnectorKind.Browser or ConnectorKind.Command;
        var neverStarted = run.Sessions is [{ End: SessionEnd.TimedOut or SessionEnd.BrokerRefused, StartedMs: null }];
        return target.NeedsPassword() && (wasRejected || wasHungUpOn || (mayShowDialog && neverStarted));
    }

    public static Finding ForError(Exception error)
    {
        var cause = Secrets.Hide(error.Message).TrimEnd('.');
        if (error is IOException or UnauthorizedAccessException or BadInputException or RunFailedException)
            return Because($"of this: {cause}.");
        return Finding.Error(
            RunTasks.FailureId,
            $"The experiment was stopped by an unexpected error in the controller ({error.GetType().Name}: {cause}).",
            "Its trace is in logs/controller.log. Run the experiment again on the same folder to resume."
        );
    }

    public static Finding Because(string why) =>
        Finding.Error(
            "experiment-stopped",
            $"The experiment was stopped, because {why}",
            "Mend that, and run it again on the same folder to resume."
        );
}
