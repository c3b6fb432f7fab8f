using Harness.Agent.Machine;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Agent;

/// <summary>Reports a machine's counters. It is started once, and waits for runs to come and go.</summary>
internal static class MonitorMode
{
    private static readonly TimeSpan LookForRun = TimeSpan.FromSeconds(2);

    /// <param name="launcher">Its name, when this machine is a launcher and no session host.</param>
    public static void Run(
        string settingsFile,
        string? launcher,
        bool once,
        ProcessMonitor? tool,
        CancellationToken stop
    )
    {
        string? said = null;
        do
        {
            try
            {
                Attend(settingsFile, launcher, tool, stop);
            }
            catch (Exception error) when (!once && error is IOException or BadInputException)
            {
                if (error.Message != said)
                    Console.Error.WriteLine(said = error.Message);
            }
        } while (!once && !stop.WaitHandle.WaitOne(LookForRun));
    }

    private static void Attend(string settingsFile, string? launcher, ProcessMonitor? tool, CancellationToken stop)
    {
        var role = launcher is null ? AgentRole.Monitor : AgentRole.LauncherMonitor;
        var written = File.GetLastWriteTimeUtc(settingsFile);
        using var controller = new ControllerLink(settingsFile);
        using var uplink = new Uplink(controller, launcher);
        if (uplink.CheckIn(role, Environment.UserName, stop, canTrace: tool is not null) is not { } assignment)
            return;
        foreach (var (name, text) in MachineFacts.Read())
            uplink.RecordFact(name, text);

        var watchesSessions = role == AgentRole.Monitor && !assignment.ListUsers;
        using var windows = OperatingSystem.IsWindows() && watchesSessions ? new WindowsWatch(uplink) : null;
        var usage = watchesSessions ? UsageWatch.OfThisMachine(uplink) : null;
        using var tracer = tool is null ? null : new Tracer(tool, uplink);
        var before = Reading.Take(uplink.NowMs);
        // New settings mean that a controller has started, so the last one is not worth waiting for.
        while (
            !uplink.Send()
            && !stop.WaitHandle.WaitOne(assignment.Heartbeat)
            && File.GetLastWriteTimeUtc(settingsFile) == written
        )
        {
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
