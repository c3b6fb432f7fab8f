using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using Harness.Agent.Logging;
using Harness.Agent.Machine;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Workloads;
using Harness.Workloads.Desktops;

namespace Harness.Agent;

/// <summary>
/// One session. The workload has a thread of its own, so a frozen workload still reports and logs off.
/// </summary>
internal static class SessionMode
{
    /// <summary>How long the workload gets to end after a signal or a fault.</summary>
    private static readonly TimeSpan Grace = TimeSpan.FromSeconds(5);

    /// <summary>How long it gets at least when the controller asks for a logoff.</summary>
    private static readonly TimeSpan OrderlyGrace = TimeSpan.FromSeconds(30);

    /// <param name="user">Who to check in as, when the session is only a process and not a logon of that user.</param>
    public static void Run(string settingsFile, string? user, AgentLog log, CancellationToken stop)
    {
        var trimmer = new MemoryTrimmer();
        if (user is null && OperatingSystem.IsWindows())
            WindowsApi.HideOwnConsole();

        using var controller = ControllerLink.Open(settingsFile, log);
        using var uplink = new Uplink(controller, log, TimeProvider.System);
        var name = user ?? Environment.UserName;

        // Only the controller knows that this is a test's session. Until it has said so, the user is never logged off.
        var assignment = CheckIn(uplink, name, stop);
        if (assignment is null)
        {
            var why = $"{name} is in no active run.";
            log.Write(stop.IsCancellationRequested ? AgentLogKind.Stopped : AgentLogKind.NotExpected, why);
            Console.Error.WriteLine(why);
            return;
        }

        log.Write(AgentLogKind.CheckedIn, "The controller expected this user.");
        try
        {
            RunAssignment(assignment, name, uplink, log, trimmer, stop);
            if (stop.IsCancellationRequested)
                log.Write(AgentLogKind.Stopped, "A signal, or the end of the session, stopped the agent.");
            else
                log.Write(AgentLogKind.Finished, "The controller asked it to log off.");
        }
        catch (Exception error) when (error is not ControllerException)
        {
            // Now, because the logoff may end this process.
            log.Crash(error);
            throw;
        }
        finally
        {
            if (user is null && OperatingSystem.IsWindows())
                LogOffWindowsSession(uplink, log);
        }
    }

    private static Assignment? CheckIn(Uplink uplink, string user, CancellationToken stop)
    {
        using var hidden = HiddenRootCertificates.Hide();
        return uplink.CheckIn(AgentRole.Session, user, stop);
    }

    [SupportedOSPlatform("windows")]
    private static void LogOffWindowsSession(Uplink uplink, AgentLog log)
    {
        var hasBegun = LogOff.Try(WindowsApi.LogOff, uplink);
        if (hasBegun)
            return;

        log.Write(AgentLogKind.Note, "Windows refused to log the session off.");
        uplink.Send();
    }

    /// <summary>Starts the workload, and sends its events until the session is to end.</summary>
    private static void RunAssignment(
        Assignment assignment,
        string user,
        Uplink uplink,
        AgentLog log,
        MemoryTrimmer trimmer,
        CancellationToken stop
    )
    {
        using var logOff = CancellationTokenSource.CreateLinkedTokenSource(stop);
        using var wakeOnStop = stop.Register(uplink.SendSoon);
        uplink.PauseOrder.Set(assignment.Work?.StartsPaused == true);
        var workload = StartWorkload(assignment.Work, user, uplink, logOff.Token);

        var askedToLeave = assignment.Work is null;
        bool finished;
        try
        {
            while (!askedToLeave && !workload.IsCompleted && !stop.IsCancellationRequested)
            {
                uplink.WaitForTurn(assignment.Heartbeat);
                askedToLeave = uplink.Send();
                trimmer.TrimIfDue(uplink.NowMs);
            }
        }
        finally
        {
            logOff.Cancel();
            var limit = askedToLeave ? TimeToFinish(assignment.Work) : Grace;
            finished = Task.WaitAny([workload], limit) == 0;
        }

        // Only an orderly end is confirmed. Any other must read as a session that stopped working.
        if (askedToLeave && finished && !workload.IsFaulted)
            uplink.Record(new AgentEvent(EventKind.LoggedOff, uplink.NowMs));

        var fault = workload.Exception?.InnerException;
        if (fault is not null)
            ReportFault(fault, uplink, log);

        SendRemainingEvents(uplink, assignment.Heartbeat, stop);
        if (fault is not null)
            throw new IOException($"The workload could not go on: {fault.Message}", fault);
    }

    private static Task StartWorkload(SessionWork? work, string user, Uplink uplink, CancellationToken logOff)
    {
        if (work is null)
            return Task.CompletedTask;

        return Task.Factory.StartNew(
            () => RunWorkload(work, user, uplink, logOff),
            CancellationToken.None,
            TaskCreationOptions.LongRunning,
            TaskScheduler.Default
        );
    }

    private static void SendRemainingEvents(Uplink uplink, TimeSpan heartbeat, CancellationToken stop)
    {
        uplink.Send();
        while (!uplink.IsEmpty && !stop.IsCancellationRequested)
        {
            uplink.WaitForTurn(heartbeat);
            uplink.Send();
        }
    }

    /// <summary>A probe that has begun runs to its end, and so does the teardown.</summary>
    private static TimeSpan TimeToFinish(SessionWork? work)
    {
        var time = OrderlyGrace + (work?.Probe.Timeout ?? TimeSpan.Zero);
        return work?.Workload.Teardown is null ? time : time + work.LogoffLimit;
    }

    private static void ReportFault(Exception fault, Uplink uplink, AgentLog log)
    {
        log.Crash(fault);

        // A lack of memory is the host's limit, and must read as a session that stopped working.
        if (fault.GetBaseException() is OutOfMemoryException)
            return;

        var detail = AgentLog.Summary(fault);
        uplink.Record(new AgentEvent(EventKind.AgentFailed, uplink.NowMs, Outcome: Outcome.Failed, Detail: detail));
    }

    private static void RunWorkload(SessionWork work, string user, Uplink uplink, CancellationToken logOff)
    {
        uplink.RecordFact(Facts.AgentVersion, Product.Version);
        uplink.RecordFact(Facts.Runtime, RuntimeInformation.FrameworkDescription);
        using (var self = Process.GetCurrentProcess())
            uplink.RecordFact(Facts.Priority, self.PriorityClass.ToString());

        if (work.Keys is { } keys)
            KeyMarker.Start(keys.Delay);

        // The controller gives only the intranet's route, since it cannot know by which address it is reached.
        var intranet = work.Intranet is { } site ? site with { Address = uplink.Resolve(site.Address) } : null;
        var probeApplication = AgentProgram.Command(AgentProgram.OpenMode);
        using var simulated = new SimulatedUser(work with { Intranet = intranet }, user, probeApplication, uplink)
        {
            PauseOrder = uplink.PauseOrder,
        };
        uplink.RecordFact(Facts.ProbeVersion, simulated.ProbeVersion);

        var usage = new AgentOverhead(uplink, () => simulated.HeldBytes);
        simulated.BrowserStarted += usage.CountBrowserDriver;
        simulated.BetweenSteps += usage.ReportIfDue;
        simulated.Run(logOff);
        usage.Report();
    }
}
