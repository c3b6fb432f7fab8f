using System.Runtime.InteropServices;
using Harness.Agent.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Agent;

/// <summary>The command line. It is read by hand because a parser library would load into every session.</summary>
internal static class AgentCommand
{
    private const string Usage = """
        vdi-harness-agent [session] [--settings FILE] [--user NAME]
            Run this user's workload. Exits at once when the user is in no active run.
        vdi-harness-agent monitor [--settings FILE] [--once] [--launcher NAME] [--procmon EXE [--procmon-config PMC]]
            Report this machine's counters to every run, or with --once to the active one.
            With Process Monitor's program, trace a logon when a scenario has trace_logon.
        vdi-harness-agent selftest
            Test the desktop steps in this session, with the agent's own editor, and on Windows the registry steps.

        FILE is written by the controller. The default is agent-settings.json beside this program.
        """;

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
            Dispatch(new Queue<string>(args), log, stop.Token);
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

    private static string Existing(string file) =>
        File.Exists(file) ? Path.GetFullPath(file) : throw new BadInputException($"{file} does not exist.");

    private static void Dispatch(Queue<string> args, AgentLog log, CancellationToken stop)
    {
        Action<CancellationToken>? errand = (args.TryPeek(out var mode) && args.Count == 1 ? mode : null) switch
        {
            "selftest" => SelfTest.Run,
            "try" => Errands.Try,
            "bench" => _ => Errands.Bench(),
            "inspect" => _ => Errands.Inspect(),
            "facts" => _ => Errands.Facts(),
            _ => null,
        };
        if (errand is not null)
        {
            errand(stop);
            return;
        }

        var monitor = mode is "session" or "monitor" && args.Dequeue() == "monitor";
        var settings = Path.Combine(AppContext.BaseDirectory, "agent-settings.json");
        var once = false;
        string? user = null;
        string? launcher = null;
        string? procmon = null;
        string? procmonConfig = null;
        while (args.TryDequeue(out var option))
        {
            switch (option)
            {
                case "--settings" when args.Count > 0:
                    settings = args.Dequeue();
                    break;
                case "--user" when args.Count > 0 && !monitor:
                    user = args.Dequeue();
                    break;
                case "--once" when monitor:
                    once = true;
                    break;
                case "--launcher" when args.Count > 0 && monitor:
                    launcher = args.Dequeue();
                    break;
                case "--procmon" when args.Count > 0 && monitor:
                    procmon = Existing(args.Dequeue());
                    break;
                case "--procmon-config" when args.Count > 0 && monitor:
                    procmonConfig = Existing(args.Dequeue());
                    break;
                case "--help" or "-h":
                    Console.WriteLine(Usage);
                    return;
                case "--version":
                    Console.WriteLine(Product.Version);
                    return;
                default:
                    throw new BadInputException($"'{option}' is unknown here, or lacks its value.\n\n{Usage}");
            }
        }
        if (monitor)
        {
            // One that a controller or a launcher starts for one run has its standard error read.
            if (!once)
                log.Open(LogFiles.OfMonitor(settings));
            var tool = procmon is null ? null : new ProcessMonitor(procmon, procmonConfig);
            MonitorMode.Run(settings, launcher, once, tool, log, stop);
            return;
        }

        var isLogon = user is null;
        using var claim = isLogon && OperatingSystem.IsWindows() ? SessionClaim.Take() : null;
        if (isLogon)
            log.Open(LogFiles.Own());
        if (claim is { IsFirst: false })
        {
            log.Write(AgentLogKind.Note, "A second agent was started in this session, and left it to the first.");
            return;
        }
        log.Write(
            AgentLogKind.Started,
            $"Version {Product.Version}, as {user ?? Environment.UserName}, with {settings}"
        );
        SessionMode.Run(settings, user, log, stop);
    }
}
