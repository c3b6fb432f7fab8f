using System.Collections.Concurrent;
using System.Diagnostics;
using System.Runtime.InteropServices;
using Harness.Launching.Connectors;
using Harness.Protocol.Messages;
using static Harness.Launching.Rdp.Native;
using static Harness.Launching.Rdp.Numbers;

namespace Harness.Launching.Rdp;

/// <summary>One RDP connection inside a worker. It holds a thread from its logon to its end.</summary>
internal sealed unsafe class Connection : IDisposable
{
    private const int ReportEveryMs = 30_000;

    /// <summary>A frame comes in many pieces, and waking for each costs more than reading it. A real client takes longer than this to decode.</summary>
    private const int GatherMs = 2;

    private static readonly ConcurrentDictionary<nint, Connection> ByContext = new();

    private readonly nint _instance = freerdp_new();
    private readonly nint _context;
    private readonly Action<AgentEvent> _measured;
    private readonly KeyTimer? _keys;
    private readonly Picture _picture;
    private uint _hiddenError;

    public Connection(WorkerOrder order, ScreenRecording recording, Action<AgentEvent> measured)
    {
        Pointer(_instance, Offsets.PreConnect) = (nint)(delegate* unmanaged<nint, int>)&BeforeConnecting;
        Pointer(_instance, Offsets.PostConnect) = (nint)(delegate* unmanaged<nint, int>)&AfterConnecting;
        Pointer(_instance, Offsets.LoadChannels) = ClientFunction(LoadChannels);
        _context =
            freerdp_context_new(_instance) != 0
                ? Pointer(_instance, Offsets.Context)
                : throw new InsufficientMemoryException();
        _measured = measured;
        ByContext[_context] = this;
        _keys = order.Keys is null ? null : new KeyTimer(order.Keys, order.Session, TimeProvider.System, measured);
        _picture = new Picture(_context, _keys, recording);
        TookOptions = Apply(order.Options);
        _ = freerdp_settings_set_bool(
            Pointer(_context, Offsets.Settings),
            Key(SettingName.DeactivateClientDecoding),
            _keys is null ? 1 : 0
        );
        // Without it a host may not say why it ends a connection.
        _ = freerdp_settings_set_bool(Pointer(_context, Offsets.Settings), Key(SettingName.SupportErrorInfoPdu), 1);
        if (order.GatewayPort is { } port)
            _ = freerdp_settings_set_uint32(
                Pointer(_context, Offsets.Settings),
                Key(SettingName.GatewayPort),
                (uint)port
            );
        ConnectionStateEvent.Subscribe(_context, &ForbidSecondTry);
    }

    public bool TookOptions { get; }

    public ClientExit Run(Action connected)
    {
        if (!TookOptions)
            return new(SessionEnd.LauncherFailed, "FreeRDP does not take the account's name or the target's options");
        if (freerdp_connect(_instance) == 0)
            return Explain() ?? new(SessionEnd.LauncherFailed, "FreeRDP could not connect, and gave no reason");
        connected();
        Hold();
        var exit = Explain() ?? new(SessionEnd.Refused, "the server ended the connection");
        _ = freerdp_disconnect(_instance);
        return exit;
    }

    /// <summary>From any thread.</summary>
    public void Close() => _ = freerdp_abort_connect_context(_context);

    public void Dispose()
    {
        _picture.Dispose();
        ByContext.TryRemove(_context, out _);
        gdi_free(_instance);
        freerdp_context_free(_instance);
        freerdp_free(_instance);
    }

    /// <summary>Drawing orders cannot be counted as frames, and no current host uses them.</summary>
    [UnmanagedCallersOnly]
    private static int BeforeConnecting(nint instance)
    {
        NativeMemory.Clear(
            freerdp_settings_get_pointer_writable(
                Pointer(Pointer(instance, Offsets.Context), Offsets.Settings),
                Key(SettingName.OrderSupport)
            ),
            32
        );
        return 1;
    }

    [UnmanagedCallersOnly]
    private static int AfterConnecting(nint instance) =>
        ByContext[Pointer(instance, Offsets.Context)]._picture.Attach(instance) ? 1 : 0;

    /// <summary>When a server hangs up during the logon the library dials again, which would try a wrong password twice.</summary>
    [UnmanagedCallersOnly]
    private static void ForbidSecondTry(nint context, nint state)
    {
        if (freerdp_get_last_error(context) != TransportFailed || !ByContext.TryGetValue(context, out var connection))
            return;
        connection._hiddenError = TransportFailed;
        freerdp_set_last_error_ex(context, Cancelled, "", "", 0);
    }

    /// <summary>The stock client's own parser reads them, from memory.</summary>
    private bool Apply(IReadOnlyList<string> options)
    {
        nint[] arguments = [.. options.Prepend("vdi-harness").Select(Marshal.StringToCoTaskMemUTF8), 0];
        int status;
        lock (ByContext)
        {
            fixed (nint* first = arguments.ToArray())
            {
                status = freerdp_client_settings_parse_command_line(
                    Pointer(_context, Offsets.Settings),
                    arguments.Length - 1,
                    first,
                    0
                );
            }
        }
        Array.ForEach(arguments, Marshal.ZeroFreeCoTaskMemUTF8);
        return status == 0;
    }

    private void Hold()
    {
        var handles = stackalloc nint[(int)MostHandles];
        var sinceReport = Stopwatch.StartNew();
        while (
            freerdp_shall_disconnect_context(_context) == 0
            && freerdp_get_event_handles(_context, handles, MostHandles) is > 0 and var count
        )
        {
            WaitForData(handles, count);
            if (freerdp_check_event_handles(_context) == 0)
                break;
            _keys?.PressIfDue(Press);
            if (sinceReport.ElapsedMilliseconds < ReportEveryMs)
                continue;
            sinceReport.Restart();
            Report();
        }
        Report();
    }

    /// <summary>A session that times its keys wakes often to press them, and takes a frame at once.</summary>
    private void WaitForData(nint* handles, uint count)
    {
        bool ComesWithin(uint ms) => WaitForMultipleObjects(count, handles, 0, ms) < count;
        if (_keys is not null)
            _ = ComesWithin(50);
        else if (!ComesWithin(0) && ComesWithin(1000))
            Thread.Sleep(GatherMs);
    }

    private void Press(int key)
    {
        // F22 to F24, which no application is likely to use.
        ReadOnlySpan<byte> scanCodes = [0x6D, 0x6E, 0x76];
        _ = freerdp_input_send_keyboard_event(Pointer(_context, Offsets.Input), 0, scanCodes[key]);
        _ = freerdp_input_send_keyboard_event(Pointer(_context, Offsets.Input), KeyUp, scanCodes[key]);
    }

    private void Report()
    {
        _ = freerdp_get_stats(Pointer(_context, Offsets.Core), out var bytes, 0, 0, 0);
        _measured(new(EventKind.Counter, 0, Metrics.ClientBytes, bytes));
        _measured(new(EventKind.Counter, 0, Metrics.ClientFrames, _picture.Frames, Detail: _picture.Codec));
    }

    private ClientExit? Explain() =>
        (_hiddenError == 0 ? freerdp_get_last_error(_context) : _hiddenError) is > 0 and var error
            ? FreeRdpLog.Explain(Text(freerdp_get_last_error_name(error)))
            : null;
}
