using System.Diagnostics;
using System.Runtime.InteropServices;
using Harness.Agent.Machine;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Workloads;
using Harness.Workloads.Desktops;

namespace Harness.Agent;

/// <summary>One session. The workload has a thread of its own, so a frozen workload still reports and logs off.</summary>
internal static class SessionMode
{
    private static readonly TimeSpan Grace = TimeSpan.FromSeconds(5);

    /// <param name="user">Who to check in as, when the session is only a process and not a logon of that user.</param>
    public static void Run(string settingsFile, string? user, CancellationToken stop)
    {
        var footprint = new Footprint();
        if (user is null && OperatingSystem.IsWindows())
            WindowsApi.HideOwnConsole();
        using var controller = new ControllerLink(settingsFile);
        using var uplink = new Uplink(controller);
        var name = user ?? Environment.UserName;
        if (uplink.CheckIn(AgentRole.Session, name, stop) is not { } assignment)
        {
            Console.Error.WriteLine($"{name} is in no active run.");
            return;
        }
        try
        {
            Attend(assignment, name, uplink, footprint, stop);
        }
        finally
        {
            if (user is null && OperatingSystem.IsWindows() && !LogOff.Try(WindowsApi.LogOff, uplink))
                uplink.Send();
        }
    }

    private static void Attend(
        Assignment assignment,
        string user,
        Uplink uplink,
        Footprint footprint,
        CancellationToken stop
    )
    {
        using var logOff = CancellationTokenSource.CreateLinkedTokenSource(stop);
        using var wakeOnStop = stop.Register(uplink.SendSoon);
        var token = logOff.Token;
        var workload = assignment.Work is { } work
            ? Task.Factory.StartNew(
                () => Work(work, user, uplink, token),
                CancellationToken.None,
                TaskCreationOptions.LongRunning,
                TaskScheduler.Default
            )
            : Task.CompletedTask;
        var askedToLeave = assignment.Work is null;
        bool finished;
        try
        {
            while (!askedToLeave && !workload.IsCompleted && !stop.IsCancellationRequested)
            {
                uplink.WaitForTurn(assignment.Heartbeat);
                askedToLeave = uplink.Send();
                footprint.ShrinkIfDue(uplink.NowMs);
            }
        }
        finally
        {
            logOff.Cancel();
            finished =
                Task.WaitAny(
                    [workload],
                    askedToLeave ? (6 * Grace) + (assignment.Work?.Probe.Timeout ?? default) : Grace
                ) == 0;
        }

        // Only an orderly end is confirmed. Any other must read as a session that stopped working.
        if (askedToLeave && finished && !workload.IsFaulted)
            uplink.Record(new AgentEvent(EventKind.LoggedOff, uplink.NowMs));
        for (uplink.Send(); !uplink.IsEmpty && !stop.IsCancellationRequested; uplink.Send())
            uplink.WaitForTurn(assignment.Heartbeat);
        if (workload.Exception?.InnerException is { } fault)
            throw new IOException($"The workload could not go on: {fault.Message}", fault);
    }

    private static void Work(SessionWork work, string user, Uplink uplink, CancellationToken logOff)
    {
        uplink.RecordFact(Facts.AgentVersion, Product.Version);
        uplink.RecordFact(Facts.Runtime, RuntimeInformation.FrameworkDescription);
        using (var self = Process.GetCurrentProcess())
            uplink.RecordFact(Facts.Priority, self.PriorityClass.ToString());

        if (work.Keys is { } keys)
            KeyMarker.Start(keys.Delay);
        using var simulated = new SimulatedUser(
            work with
            {
                Intranet = work.Intranet is { } site ? site with { Address = uplink.Resolve(site.Address) } : null,
            },
            user,
            AgentProgram.Command(AgentProgram.OpenMode),
            uplink
        );
        uplink.RecordFact(Facts.ProbeVersion, simulated.ProbeVersion);
        var usage = new OwnUsage(uplink, () => simulated.HeldBytes);
        simulated.BrowserStarted += usage.CountBrowserDriver;
        simulated.BetweenSteps += usage.ReportIfDue;
        simulated.Run(logOff);
        usage.Report();
    }
}
