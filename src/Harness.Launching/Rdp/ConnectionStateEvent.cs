using System.Runtime.InteropServices;
using static Harness.Launching.Rdp.Native;

namespace Harness.Launching.Rdp;

/// <summary>FreeRDP raises this event, but leaves it out of the list of those that can be subscribed to.</summary>
internal static unsafe class ConnectionStateEvent
{
    private const string Name = "ConnectionStateChange";

    /// <summary>The library keeps the pointer to the name, so neither is ever freed.</summary>
    private static readonly nint EventType = Describe();

    public static void Subscribe(nint context, delegate* unmanaged<nint, nint, void> handler)
    {
        var events = Pointer(context, Offsets.Events);
        if (PubSub_FindEventType(events, Name) == 0)
            PubSub_AddEventTypes(events, EventType, 1);
        _ = PubSub_Subscribe(events, Name, handler);
    }

    private static nint Describe()
    {
        var eventType = (nint)NativeMemory.AllocZeroed(Layouts.EventTypeSize + RoomToGrow);
        Pointer(eventType, Offsets.EventName) = Marshal.StringToCoTaskMemUTF8(Name);
        return eventType;
    }
}
