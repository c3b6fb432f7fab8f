using System.Text;
using System.Text.Json;
using Harness.Launching.Rdp.Checks;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Rdp;

/// <summary>
/// The process that holds RDP connections. It takes and gives lines of JSON, and ends when its input does.
/// </summary>
public static class RdpWorker
{
    public const string Command = "rdp-worker";

    private static readonly Dictionary<int, Connection> Connections = [];

    /// <summary>A recording outlasts its connection, until the session is closed.</summary>
    private static readonly Dictionary<int, ScreenRecording> Recordings = [];

    /// <summary>The session that this thread works for. It is 0 on the library's own threads.</summary>
    private static readonly ThreadLocal<int> ThreadSession = new();

    public static int Run()
    {
        using var input = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
        if (LibraryCheck.FindVersion() is not { } version)
            return Refuse(LibraryCheck.NotFound);

        Tell(new(WorkerReport.WholeWorker, Checking: version));
        if (LibraryCheck.FindDifference(version) is { } difference)
            return Refuse(LibraryCheck.Refusal(version, difference));

        LibraryLog.SendTo(message => Tell(new(ThreadSession.Value, Said: message)));
        _ = Native.freerdp_register_addin_provider(Native.ClientFunction(Native.LoadAddin), 0);
        while (input.ReadLine() is { } line)
            Follow(JsonSerializer.Deserialize<WorkerOrder>(line)!, version);
        return ExitCodes.Done;
    }

    private static int Refuse(string refusal)
    {
        Tell(new(WorkerReport.WholeWorker, Exit: new(SessionEnd.LauncherFailed, refusal)));
        return ExitCodes.RunFailed;
    }

    private static void Follow(WorkerOrder order, string version)
    {
        ThreadSession.Value = order.Session;
        switch (order.Action)
        {
            case WorkerAction.TryOptions:
                TryOptions(order, version);
                break;
            case WorkerAction.Open:
                Open(order);
                break;
            case WorkerAction.NoteLoggedOn:
                Recordings.GetValueOrDefault(order.Session)?.NoteLoggedOn();
                break;
            case WorkerAction.Capture:
                var recording = Recordings.GetValueOrDefault(order.Session);
                // Decoding takes long enough to delay another session's logon.
                StartThread(order.Session, () => Capture(order, recording));
                break;
            case WorkerAction.Close:
                Close(order.Session);
                break;
            default:
                throw new ArgumentOutOfRangeException(nameof(order));
        }
    }

    private static void TryOptions(WorkerOrder order, string version)
    {
        const string Refused = "FreeRDP does not take target.options. `xfreerdp3 /help` lists them.";
        using var recording = new ScreenRecording(decodesAtOnce: false);
        using var trial = new Connection(order, recording, _ => { });
        if (trial.TookOptions)
            Tell(new(WorkerReport.WholeWorker, Version: version));
        else
            Tell(new(WorkerReport.WholeWorker, Exit: new(SessionEnd.LauncherFailed, Refused)));
    }

    private static void Open(WorkerOrder order)
    {
        var recording = new ScreenRecording(order.KeepsScreen);
        Recordings[order.Session] = recording;
        var connection = new Connection(order, recording, measured => Tell(new(order.Session, Measured: measured)));
        lock (Connections)
            Connections[order.Session] = connection;
        StartThread(order.Session, () => Hold(order.Session, connection));
    }

    private static void Hold(int session, Connection connection)
    {
        var exit = connection.Run(() => Tell(new(session, Connected: true)));
        Tell(new(session, Exit: exit));
        lock (Connections)
            Connections.Remove(session);
        connection.Dispose();
    }

    private static void Capture(WorkerOrder order, ScreenRecording? recording)
    {
        var problem = recording is null ? "it was closed" : recording.Save(order.PictureFile!);
        if (problem is not null)
            Tell(new(order.Session, Said: $"There is no picture of its screen, because {problem}."));
        Tell(new(order.Session, Captured: true));
    }

    private static void Close(int session)
    {
        lock (Connections)
            Connections.GetValueOrDefault(session)?.Close();
        Recordings.Remove(session, out var recording);
        recording?.Dispose();
    }

    private static void StartThread(int session, Action work)
    {
        var thread = new Thread(() =>
        {
            ThreadSession.Value = session;
            work();
        });
        thread.IsBackground = true;
        thread.Start();
    }

    private static void Tell(WorkerReport report) => Console.WriteLine(JsonSerializer.Serialize(report));
}
