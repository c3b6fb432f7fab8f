using System.Runtime.InteropServices;
using Harness.Agent.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Agent;

/// <summary>Starts the mode that the command line names, and turns its end into an exit code.</summary>
internal static class AgentCommand
{
    public static int Run(string[] args)
    {
        using var stop = new CancellationTokenSource();
        void Stop(PosixSignalContext signal)
        {
            signal.Cancel = true;
            stop.Cancel();
        }

        using var interrupt = PosixSignalRegistration.Create(PosixSignal.SIGINT, Stop);
        using var terminate = PosixSignalRegistration.Create(PosixSignal.SIGTERM, Stop);
        var log = new AgentLog(TimeProvider.System);

        // A fault on another thread ends the process without passing through here.
        AppDomain.CurrentDomain.UnhandledException += (_, crash) => log.Crash((Exception)crash.ExceptionObject);
        try
        {
            Dispatch(args, log, stop.Token);
            return stop.IsCancellationRequested ? ExitCodes.Interrupted : ExitCodes.Done;
        }
        catch (Exception error)
        {
            return Report(error, log);
        }
    }

    /// <returns>The exit code.</returns>
    private static int Report(Exception error, AgentLog log)
    {
        if (error is ControllerException failure)
        {
            log.Write(failure.Kind, failure.Message);
            Console.Error.WriteLine(failure.Message);
            return failure.NeedsNewSettings ? ExitCodes.BadInput : ExitCodes.RunFailed;
        }

        log.Crash(error);
        if (error is BadInputException or IOException or UnauthorizedAccessException)
        {
            Console.Error.WriteLine(error.Message);
            return error is BadInputException ? ExitCodes.BadInput : ExitCodes.RunFailed;
        }

        // A launcher quotes the last line.
        Console.Error.WriteLine(error);
        Console.Error.WriteLine($"The agent crashed with {AgentLog.Summary(error)}");
        return ExitCodes.Unexpected;
    }

    private static void Dispatch(string[] args, AgentLog log, CancellationToken stop)
    {
        if (args is [var name] && FindLocalCommand(name) is { } command)
        {
            command(stop);
            return;
        }

        var options = AgentOptions.Parse(args);
        if (options.TextToPrint is { } text)
            Console.WriteLine(text);
        else if (options.IsMonitor)
            RunMonitor(options, log, stop);
        else
            RunSession(options, log, stop);
    }

    /// <summary>The modes that need no controller.</summary>
    private static Action<CancellationToken>? FindLocalCommand(string name) =>
        name switch
        {
            "selftest" => SelfTest.Run,
            "try" => LocalCommands.Try,
            "bench" => _ => LocalCommands.Bench(),
            "inspect" => _ => LocalCommands.Inspect(),
            "facts" => _ => LocalCommands.Facts(),
            _ => null,
        };

    private static void RunMonitor(AgentOptions options, AgentLog log, CancellationToken stop)
    {
        // A monitor for one run needs no log: the controller or launcher that started it reads its standard error.
        if (!options.Once)
            log.Open(LogFiles.OfMonitor(options.SettingsFile));

        MonitorMode.Run(options, log, stop);
    }

    private static void RunSession(AgentOptions options, AgentLog log, CancellationToken stop)
    {
        var isLogon = options.User is null;
        using var agentLock = isLogon && OperatingSystem.IsWindows() ? SingleAgentLock.Take() : null;
        if (isLogon)
            log.Open(LogFiles.Own());
        if (agentLock is { IsFirst: false })
        {
            log.Write(AgentLogKind.Note, "A second agent exited, because this session already has one.");
            return;
        }

        var user = options.User ?? Environment.UserName;
        log.Write(AgentLogKind.Started, $"Version {Product.Version}, as {user}, with {options.SettingsFile}");
        SessionMode.Run(options.SettingsFile, options.User, log, stop);
    }
}
