using System.Runtime.InteropServices;
using System.Text;
using System.Text.Json;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Launching.Rdp;

/// <summary>Opens a session, or without options closes it. Session 0 only asks whether the library takes the options.</summary>
internal sealed record WorkerOrder(
    int Session,
    IReadOnlyList<string>? Options = null,
    KeyToFrame? Keys = null,
    int? GatewayPort = null
);

internal sealed record WorkerNews(
    int Session,
    bool Connected = false,
    AgentEvent? Measured = null,
    ClientExit? Exit = null,
    string? Version = null
);

/// <summary>The process that holds RDP connections. It takes and gives lines of JSON, and ends when its input does.</summary>
public static class RdpWorker
{
    public const string Command = "rdp-worker";

    private static readonly Dictionary<int, Connection> Open = [];

    public static int Run()
    {
        using var input = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
        var version =
            RuntimeInformation.ProcessArchitecture == Architecture.X64
            && OperatingSystem.IsLinux()
            && NativeLibrary.TryLoad(Native.Client, out _)
                ? Native.Text(Native.freerdp_get_version_string())
                : null;
        if (Refusal(version) is { } refusal)
        {
            Tell(new(0, Exit: new(SessionEnd.LauncherFailed, refusal)));
            return ExitCodes.RunFailed;
        }
        _ = Native.freerdp_register_addin_provider(
            Native.ClientFunction("freerdp_channels_load_static_addin_entry"),
            0
        );
        while (input.ReadLine() is { } line)
            Follow(JsonSerializer.Deserialize<WorkerOrder>(line)!, version!);
        return ExitCodes.Done;
    }

    /// <summary>Another version may have its fields elsewhere, and would then crash or count wrongly.</summary>
    internal static string? Refusal(string? version) =>
        version is not null && Offsets.Checked.Contains(version)
            ? null
            : $"The rdp connector needs FreeRDP's library {string.Join(" or ", Offsets.Checked)} on x64 Linux (Debian 12: libfreerdp-client3-3, in backports), and found {version ?? "none"}. "
                + "Install it, or set target.connector to freerdp, which works with any stock client.";

    private static void Follow(WorkerOrder order, string version)
    {
        if (order.Session == 0)
        {
            using var trial = new Connection(order, _ => { });
            Tell(
                trial.TookOptions
                    ? new(0, Version: version)
                    : new(
                        0,
                        Exit: new(
                            SessionEnd.LauncherFailed,
                            "FreeRDP does not take target.options. `xfreerdp3 /help` lists them."
                        )
                    )
            );
            return;
        }
        lock (Open)
        {
            if (order.Options is null)
            {
                Open.GetValueOrDefault(order.Session)?.Close();
                return;
            }
            var connection = Open[order.Session] = new Connection(order, measured =>
                Tell(new(order.Session, Measured: measured))
            );
            new Thread(() => Hold(order.Session, connection)) { IsBackground = true }.Start();
        }
    }

    private static void Hold(int session, Connection connection)
    {
        Tell(new(session, Exit: connection.Run(() => Tell(new(session, Connected: true)))));
        lock (Open)
            Open.Remove(session);
        connection.Dispose();
    }

    private static void Tell(WorkerNews news) => Console.WriteLine(JsonSerializer.Serialize(news));
}
