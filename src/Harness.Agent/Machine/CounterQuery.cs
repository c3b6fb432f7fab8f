using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using Harness.Protocol.Windows;

namespace Harness.Agent.Machine;

/// <summary>Windows' performance counters, asked for in English on a system of any language. One that the system lacks gives nothing.</summary>
[SupportedOSPlatform("windows")]
internal sealed partial class CounterQuery : IDisposable
{
    private const uint AsDoubleAboveHundred = 0x200 | 0x8000;
    private const uint MoreData = 0x800007D2;

    /// <summary>A pointer to the instance's name, a status and the value, each padded to eight bytes.</summary>
    private const int ItemSize = 24;

    private readonly nint _query;
    private readonly List<(WindowsCounter Counter, nint Handle)> _counters = [];

    public CounterQuery(IEnumerable<WindowsCounter> counters)
    {
        if (PdhOpenQueryW(0, 0, out _query) != 0)
            return;
        foreach (var counter in counters)
        {
            if (PdhAddEnglishCounterW(_query, counter.Path, 0, out var handle) == 0)
                _counters.Add((counter, handle));
        }
        // A rate needs two readings.
        _ = PdhCollectQueryData(_query);
    }

    public List<(WindowsCounter Counter, double Value)> Read() =>
        _counters.Count > 0 && PdhCollectQueryData(_query) == 0
            ? [.. _counters.SelectMany(each => Values(each.Counter, each.Handle))]
            : [];

    public void Dispose() => _ = _query == 0 ? 0 : PdhCloseQuery(_query);

    private static List<(WindowsCounter Counter, double Value)> Values(WindowsCounter counter, nint handle)
    {
        var values = new List<(WindowsCounter Counter, double Value)>();
        var bytes = 0;
        if (PdhGetFormattedCounterArrayW(handle, AsDoubleAboveHundred, ref bytes, out _, 0) != MoreData)
            return values;
        var items = Marshal.AllocHGlobal(bytes);
        var isFilled = PdhGetFormattedCounterArrayW(handle, AsDoubleAboveHundred, ref bytes, out var count, items) == 0;
        for (var item = items; isFilled && item < items + (count * ItemSize); item += ItemSize)
        {
            // 0 is valid data, and 1 is new data.
            if (Marshal.ReadInt32(item, 8) is 0 or 1)
                values.Add((counter, BitConverter.Int64BitsToDouble(Marshal.ReadInt64(item, 16))));
        }
        Marshal.FreeHGlobal(items);
        return values;
    }

    [LibraryImport("pdh")]
    private static partial uint PdhOpenQueryW(nint source, nint userData, out nint query);

    [LibraryImport("pdh", StringMarshalling = StringMarshalling.Utf16)]
    private static partial uint PdhAddEnglishCounterW(nint query, string path, nint userData, out nint counter);

    [LibraryImport("pdh")]
    private static partial uint PdhCollectQueryData(nint query);

    [LibraryImport("pdh")]
    private static partial uint PdhGetFormattedCounterArrayW(
        nint counter,
        uint format,
        ref int bytes,
        out int count,
        nint items
    );

    [LibraryImport("pdh")]
    private static partial uint PdhCloseQuery(nint query);
}
