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

    /// <param name="launcher">Its name, when this machine is a launcher and no session host.</param>
    public static void Run(
        string settingsFile,
        string? launcher,
        bool once,
        ProcessMonitor? tool,
        AgentLog log,
        CancellationToken stop
    )
    {
        log.Write(AgentLogKind.Started, $"Version {Product.Version}, as a monitor, with {settingsFile}");
        string? said = null;
        var pause = LookForRun;
        do
        {
            pause = pause < LookForRun ? 2 * pause : LookForRun;
            try
            {
                Attend(settingsFile, launcher, tool, log, stop);
            }
            catch (Exception error) when (!once && error is IOException or BadInputException)
            {
                var kind = (error as ControllerException)?.Kind ?? AgentLogKind.Note;
                log.Write(kind, error.Message);
                if (kind == AgentLogKind.RunOver)
                    pause = LookAfterRun;
                if (error.Message != said)
                    Console.Error.WriteLine(error.Message);
                said = error.Message;
            }
        } while (!once && !stop.WaitHandle.WaitOne(pause));
    }

    private static void Attend(
        string settingsFile,
        string? launcher,
        ProcessMonitor? tool,
        AgentLog log,
        CancellationToken stop
    )
    {
        var role = launcher is null ? AgentRole.Monitor : AgentRole.LauncherMonitor;
        var written = File.GetLastWriteTimeUtc(settingsFile);
        using var controller = ControllerLink.Open(settingsFile, log);
        using var uplink = new Uplink(controller, log, TimeProvider.System, launcher);
        if (uplink.CheckIn(role, Environment.UserName, stop, canTrace: tool is not null) is not { } assignment)
            return;
        log.Write(AgentLogKind.CheckedIn, "A controller is listening.");
        foreach (var (name, text) in MachineFacts.Read())
            uplink.RecordFact(name, text);

        var watchesSessions = role == AgentRole.Monitor && !assignment.ListUsers;
        using var windows = OperatingSystem.IsWindows() && watchesSessions ? new WindowsWatch(uplink) : null;
        var usage = watchesSessions ? UsageWatch.OfThisMachine(uplink) : null;
        using var tracer = tool is null ? null : new Tracer(tool, uplink);
        var answerer = role == AgentRole.Monitor ? new Answerer(uplink, log) : null;
        var before = Reading.Take(uplink.NowMs);
        while (!uplink.Send())
        {
            answerer?.Follow(uplink.Questions);
            var isStopped = stop.WaitHandle.WaitOne(assignment.Heartbeat);
            // New settings mean that a controller has started, so the last one is not worth waiting for.
            if (isStopped || File.GetLastWriteTimeUtc(settingsFile) != written)
                return;
            tracer?.Follow(uplink.TraceOrder);
            var now = Reading.Take(uplink.NowMs);
            foreach (var (metric, value) in now.Since(before))
                uplink.Record(new AgentEvent(EventKind.Counter, (before.AtMs + now.AtMs) / 2, metric, value));
            if (OperatingSystem.IsWindows())
                windows?.Sample((before.AtMs + now.AtMs) / 2);
            usage?.OnHeartbeat();
            foreach (var user in assignment.ListUsers ? LoggedOnUsers.Read() : [])
                uplink.Record(new AgentEvent(EventKind.LoggedOn, now.AtMs, user));
            before = now;
        }
    }
}
