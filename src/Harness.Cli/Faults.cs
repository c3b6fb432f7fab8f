using Harness.Logging;
using Harness.Protocol;

namespace Harness.Cli;

/// <summary>Errors in this program itself: each is logged with its trace, and shown as one line.</summary>
internal static class Faults
{
    private static readonly TaskCompletionSource<Exception> Unhandled = new(
        TaskCreationOptions.RunContinuationsAsynchronously
    );

    /// <summary>The first exception that no thread caught.</summary>
    public static Task<Exception> OnAnyThread => Unhandled.Task;

    public static void WatchAllThreads()
    {
        AppDomain.CurrentDomain.UnhandledException += (_, raised) =>
        {
            var error = (Exception)raised.ExceptionObject;
            Logs.Controller.Fault(error, "No thread caught this error.");
            Unhandled.TrySetResult(error);
            // The runtime aborts the process once this returns, and the hosts are still to be restored.
            Thread.Sleep(Timeout.Infinite);
        };
        TaskScheduler.UnobservedTaskException += (_, raised) =>
            Logs.Controller.Fault(raised.Exception, "A task that nothing waited for has failed.");
    }

    public static Reply Report(Exception error)
    {
        Logs.Controller.Fault(error, $"An unexpected error ended the command. This is {CommandLog.System}.");
        var cause = $"{error.GetType().Name}: {error.Message.ReplaceLineEndings(" ").TrimEnd('.', ' ')}";
        var log = Logs.ControllerFile;
        var line = $"vdi-harness failed with an unexpected error ({cause}). {Remedy(log)}";
        return Reply.Failure(ExitCodes.Unexpected, [line]) with { Log = log };
    }

    public static string Remedy(string? log) =>
        File.Exists(log)
            ? $"The details are in {log}. "
                + "To report it, send the file that `vdi-harness diagnose --out FILE.zip` writes."
            : $"Its log could not be written to {log}. Make room there, and try again with --verbose.";
}
