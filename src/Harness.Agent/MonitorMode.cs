using Harness.Agent.Logging;
using Harness.Agent.Machine;
using Harness.Agent.Sessions;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Agent;

/// <summary>Reports a machine's counters. It is started once, and waits for runs to come and go.</summary>
internal static class MonitorMode
{
    private static readonly TimeSpan LookForRun = TimeSpan.FromSeconds(2);

    /// <summary>A controller that has looked for leftover sessions begins its run a moment later.</summary>
    private static readonly TimeSpan LookAfterRun = LookForRun / 16;

    public static void Run(AgentOptions options, AgentLog log, CancellationToken stop)
    {
        log.Write(AgentLogKind.Started, $"Version {Product.Version}, as a monitor, with {options.SettingsFile}");
        string? lastPrinted = null;
        var pause = LookForRun;
        do
        {
            // After a run the pause is short, and it doubles until it is the usual one again.
            pause = pause < LookForRun ? 2 * pause : LookForRun;
            try
            {
                MonitorOneRun(options, log, stop);
            }
            catch (Exception error) when (!options.Once && error is IOException or BadInputException)
            {
                var kind = (error as ControllerException)?.Kind ?? AgentLogKind.Note;
                log.Write(kind, error.Message);
                if (kind == AgentLogKind.RunOver)
                    pause = LookAfterRun;

                if (error.Message != lastPrinted)
                    Console.Error.WriteLine(error.Message);

                lastPrinted = error.Message;
            }
        } while (!options.Once && !stop.WaitHandle.WaitOne(pause));
    }

    private static void MonitorOneRun(AgentOptions options, AgentLog log, CancellationToken stop)
    {
        var role = options.Launcher is null ? AgentRole.Monitor : AgentRole.LauncherMonitor;
        var processMonitor = options.ProcessMonitor;
        var settingsWritten = File.GetLastWriteTimeUtc(options.SettingsFile);
        using var controller = ControllerLink.Open(options.SettingsFile, log);
        using var uplink = new Uplink(controller, log, TimeProvider.System, options.Launcher);

        var assignment = uplink.CheckIn(role, Environment.UserName, stop, canTrace: processMonitor is not null);
        if (assignment is null)
            return;

        log.Write(AgentLogKind.CheckedIn, "A controller is listening.");
        foreach (var (name, text) in MachineFacts.Read())
            uplink.RecordFact(name, text);

        var watchesSessions = role == AgentRole.Monitor && !assignment.ListUsers;
        using var windows = OperatingSystem.IsWindows() && watchesSessions ? new WindowsCollector(uplink) : null;
        var usage = watchesSessions ? UsageCollector.OfThisMachine(uplink) : null;
        using var tracer = processMonitor is null ? null : new LogonTracer(processMonitor, uplink);
        var questionHandler = role == AgentRole.Monitor ? new HostQuestionHandler(uplink, log) : null;

        var before = MachineReading.Take(uplink.NowMs);
        while (true)
        {
            var isAskedToFinish = uplink.Send();
            if (isAskedToFinish)
                return;

            questionHandler?.Follow(uplink.Questions);
            var isStopped = stop.WaitHandle.WaitOne(assignment.Heartbeat);

            // New settings mean that a controller has started, so the last one is not worth waiting for.
            if (isStopped || File.GetLastWriteTimeUtc(options.SettingsFile) != settingsWritten)
                return;

            tracer?.Follow(uplink.TraceOrder);

            var now = MachineReading.Take(uplink.NowMs);
            var middleMs = (before.AtMs + now.AtMs) / 2;
            foreach (var (metric, value) in now.Since(before))
                uplink.Record(new AgentEvent(EventKind.Counter, middleMs, metric, value));
            if (OperatingSystem.IsWindows())
                windows?.Sample(middleMs);

            usage?.OnHeartbeat();

            if (assignment.ListUsers)
            {
                foreach (var user in LoggedOnUsers.Read())
                    uplink.Record(new AgentEvent(EventKind.LoggedOn, now.AtMs, user));
            }

            before = now;
        }
    }
}
