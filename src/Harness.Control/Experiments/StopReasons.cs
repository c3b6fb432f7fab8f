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
    /// <summary>
    /// Whether a logon may have failed on a wrong password. The next run would try it again, and could lock the
    /// account.
    /// </summary>
    public static bool EndangersAccounts(Run run, Target target)
    {
        if (!target.NeedsPassword())
            return false;
        if (run.Sessions.Any(session => session.End == SessionEnd.Rejected))
            return true;

        // The other signs count only when the first logon failed, and so ended the run.
        if (run.Sessions is not [var only])
            return false;

        // A server may answer a wrong password by hanging up.
        if (only.End == SessionEnd.Refused)
            return true;

        // These clients may answer it with a dialog, so that the session never starts.
        var mayShowDialog = target.Connector is ConnectorKind.Mstsc or ConnectorKind.Browser or ConnectorKind.Command;
        var neverStarted = only is { End: SessionEnd.TimedOut or SessionEnd.BrokerRefused, StartedMs: null };
        return mayShowDialog && neverStarted;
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
            "Fix that, and run it again on the same folder to resume."
        );
}
