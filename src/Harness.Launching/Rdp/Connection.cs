using System.Collections.Concurrent;
using System.Diagnostics;
using System.Runtime.InteropServices;
using Harness.Launching.Connectors;
using Harness.Protocol.Messages;
using static Harness.Launching.Rdp.Native;
using static Harness.Launching.Rdp.RdpConstants;

namespace Harness.Launching.Rdp;

/// <summary>One RDP connection inside a worker. It holds a thread from its logon to its end.</summary>
internal sealed unsafe class Connection : IDisposable
{
    private const int ReportEveryMs = 30_000;
    private const uint KeyPollMs = 50;
    private const uint IdleWaitMs = 1000;

    /// <summary>The length of the setting OrderSupport, which has a byte for each kind of drawing order.</summary>
    private const int OrderSupportBytes = 32;

    /// <summary>
    /// A frame comes in many pieces, and waking for each costs more than reading it. A real client takes longer than
    /// this to decode.
    /// </summary>
    private const int GatherMs = 2;

    private static readonly ConcurrentDictionary<nint, Connection> ByContext = new();

    private readonly nint _instance = freerdp_new();
    private readonly nint _context;
    private readonly Action<AgentEvent> _measured;
    private readonly KeyTimer? _keys;
    private readonly FrameReceiver _frames;

    /// <summary>The real error, where <see cref="ForbidSecondTry"/> has replaced it in the library.</summary>
    private uint _hiddenError;

    public Connection(WorkerOrder order, ScreenRecording recording, Action<AgentEvent> measured)
    {
        Pointer(_instance, Offsets.PreConnect) = (nint)(delegate* unmanaged<nint, int>)&BeforeConnecting;
        Pointer(_instance, Offsets.PostConnect) = (nint)(delegate* unmanaged<nint, int>)&AfterConnecting;
        Pointer(_instance, Offsets.LoadChannels) = ClientFunction(LoadChannels);
        if (freerdp_context_new(_instance) == 0)
            throw new InsufficientMemoryException();

        _context = Pointer(_instance, Offsets.Context);
        _measured = measured;
        ByContext[_context] = this;
        _keys = order.Keys is null ? null : new KeyTimer(order.Keys, order.Session, TimeProvider.System, measured);
        _frames = new FrameReceiver(_context, _keys, recording);

        TookOptions = Apply(order.Options);
        // Only a session that times its keys has to look at its screen.
        TrySet(_context, SettingName.DeactivateClientDecoding, _keys is null);
        // Without it a host may not say why it ends a connection.
        TrySet(_context, SettingName.SupportErrorInfoPdu, true);
        if (order.GatewayPort is { } port)
            TrySet(_context, SettingName.GatewayPort, (uint)port);

        ConnectionStateEvent.Subscribe(_context, &ForbidSecondTry);
    }

    public bool TookOptions { get; }

    /// <summary>Connects, and returns only when the connection has ended.</summary>
    public ClientExit Run(Action connected)
    {
        if (!TookOptions)
            return new(SessionEnd.LauncherFailed, "FreeRDP does not take the account's name or the target's options");

        var isConnected = freerdp_connect(_instance) != 0;
        if (!isConnected)
            return Explain() ?? new(SessionEnd.LauncherFailed, "FreeRDP could not connect, and gave no reason");

        connected();
        Hold();
        var exit = Explain() ?? new(SessionEnd.Refused, "the server ended the connection");
        _ = freerdp_disconnect(_instance);
        return exit;
    }

    /// <summary>It may be called from any thread.</summary>
    public void Close() => _ = freerdp_abort_connect_context(_context);

    public void Dispose()
    {
        _frames.Dispose();
        ByContext.TryRemove(_context, out _);
        gdi_free(_instance);
        freerdp_context_free(_instance);
        freerdp_free(_instance);
    }

    /// <summary>Turns drawing orders off. They cannot be counted as frames, and no current host uses them.</summary>
    [UnmanagedCallersOnly]
    private static int BeforeConnecting(nint instance)
    {
        var context = Pointer(instance, Offsets.Context);
        var settings = Pointer(context, Offsets.Settings);
        var supportedOrders = freerdp_settings_get_pointer_writable(settings, Key(SettingName.OrderSupport));
        NativeMemory.Clear(supportedOrders, OrderSupportBytes);
        return 1;
    }

    [UnmanagedCallersOnly]
    private static int AfterConnecting(nint instance)
    {
        var connection = ByContext[Pointer(instance, Offsets.Context)];
        var isAttached = connection._frames.Attach(instance);
        return isAttached ? 1 : 0;
    }

    /// <summary>
    /// When a server hangs up during the logon the library dials again, which would try a wrong password twice.
    /// </summary>
    [UnmanagedCallersOnly]
    private static void ForbidSecondTry(nint context, nint state)
    {
        if (
            freerdp_get_last_error(context) != FREERDP_ERROR_CONNECT_TRANSPORT_FAILED
            || !ByContext.TryGetValue(context, out var connection)
        )
            return;
        connection._hiddenError = FREERDP_ERROR_CONNECT_TRANSPORT_FAILED;
        freerdp_set_last_error_ex(context, FREERDP_ERROR_CONNECT_CANCELLED, "", "", 0);
    }

    /// <summary>Has the stock client's own parser read the options. They never stand on a real command line.</summary>
    private bool Apply(IReadOnlyList<string> options)
    {
        // As in C, the program's name comes first and a null pointer last.
        nint[] arguments = [.. options.Prepend("vdi-harness").Select(Marshal.StringToCoTaskMemUTF8), 0];
        var count = arguments.Length - 1;
        var settings = Pointer(_context, Offsets.Settings);

        int status;
        lock (ByContext)
        {
            // The parser gets a copy of the list, so that the pointers to be freed are safe from it.
            fixed (nint* first = arguments.ToArray())
                status = freerdp_client_settings_parse_command_line(settings, count, first, allowUnknown: 0);
        }

        Array.ForEach(arguments, Marshal.ZeroFreeCoTaskMemUTF8);
        return status == 0;
    }

    /// <summary>Takes what the host sends, until either side ends the connection.</summary>
    private void Hold()
    {
        var handles = stackalloc nint[(int)MAXIMUM_WAIT_OBJECTS];
        var sinceReport = Stopwatch.StartNew();
        while (freerdp_shall_disconnect_context(_context) == 0)
        {
            var count = freerdp_get_event_handles(_context, handles, MAXIMUM_WAIT_OBJECTS);
            if (count == 0)
                break;

            WaitForData(handles, count);
            var isHandled = freerdp_check_event_handles(_context) != 0;
            if (!isHandled)
                break;

            _keys?.PressIfDue(Press);
            if (sinceReport.ElapsedMilliseconds >= ReportEveryMs)
            {
                sinceReport.Restart();
                Report();
            }
        }

        Report();
    }

    /// <summary>A session that times its keys wakes often to press them, and takes a frame at once.</summary>
    private void WaitForData(nint* handles, uint count)
    {
        bool ComesWithin(uint ms) => WaitForMultipleObjects(count, handles, all: 0, ms) < count;

        if (_keys is not null)
        {
            ComesWithin(KeyPollMs);
            return;
        }

        var isWaitingAlready = ComesWithin(0);
        if (isWaitingAlready)
            return;

        var hasCome = ComesWithin(IdleWaitMs);
        if (hasCome)
            Thread.Sleep(GatherMs);
    }

    private void Press(int key)
    {
        // F22 to F24, which no application is likely to use.
        ReadOnlySpan<byte> scanCodes = [0x6D, 0x6E, 0x76];
        var input = Pointer(_context, Offsets.Input);
        _ = freerdp_input_send_keyboard_event(input, flags: 0, scanCodes[key]);
        _ = freerdp_input_send_keyboard_event(input, KBD_FLAGS_RELEASE, scanCodes[key]);
    }

    private void Report()
    {
        _ = freerdp_get_stats(Pointer(_context, Offsets.Core), out var bytes, 0, 0, 0);
        _measured(new(EventKind.Counter, 0, Metrics.ClientBytes, bytes));
        _measured(new(EventKind.Counter, 0, Metrics.ClientFrames, _frames.Frames, Detail: _frames.Codec));
    }

    /// <returns>Null when the library has noted no error.</returns>
    private ClientExit? Explain()
    {
        var error = _hiddenError != 0 ? _hiddenError : freerdp_get_last_error(_context);
        if (error == 0)
            return null;

        var name = Text(freerdp_get_last_error_name(error));
        return FreeRdpLog.Explain(name);
    }
}
