using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using Harness.Protocol.Windows;

namespace Harness.Agent.Machine;

/// <summary>
/// Windows' performance counters, asked for in English on a system of any language.
/// One that the system lacks gives nothing.
/// </summary>
[SupportedOSPlatform("windows")]
internal sealed partial class CounterQuery : IDisposable
{
    private const uint ERROR_SUCCESS = 0;
    private const uint PDH_MORE_DATA = 0x800007D2;
    private const uint PDH_FMT_DOUBLE = 0x200;
    private const uint PDH_FMT_NOCAP100 = 0x8000;
    private const int PDH_CSTATUS_VALID_DATA = 0;
    private const int PDH_CSTATUS_NEW_DATA = 1;

    // PDH_FMT_COUNTERVALUE_ITEM_W: a pointer to the instance's name, a status and the value, of eight bytes each.
    private const int ItemSize = 24;
    private const int StatusOffset = 8;
    private const int ValueOffset = 16;

    private readonly nint _query;
    private readonly List<(WindowsCounter Counter, nint Handle)> _counters = [];

    public CounterQuery(IEnumerable<WindowsCounter> counters)
    {
        var opened = PdhOpenQueryW(source: 0, userData: 0, out _query);
        if (opened != ERROR_SUCCESS)
            return;

        foreach (var counter in counters)
        {
            var added = PdhAddEnglishCounterW(_query, counter.Path, userData: 0, out var handle);
            if (added == ERROR_SUCCESS)
                _counters.Add((counter, handle));
        }

        // A rate needs two readings.
        _ = PdhCollectQueryData(_query);
    }

    public List<(WindowsCounter Counter, double Value)> Read()
    {
        if (_counters.Count == 0)
            return [];

        var collected = PdhCollectQueryData(_query);
        if (collected != ERROR_SUCCESS)
            return [];

        return [.. _counters.SelectMany(each => Values(each.Counter, each.Handle))];
    }

    public void Dispose()
    {
        if (_query != 0)
            _ = PdhCloseQuery(_query);
    }

    /// <summary>One value for each instance of the counter, such as each disk or each session.</summary>
    private static List<(WindowsCounter Counter, double Value)> Values(WindowsCounter counter, nint handle)
    {
        const uint Format = PDH_FMT_DOUBLE | PDH_FMT_NOCAP100;
        var values = new List<(WindowsCounter Counter, double Value)>();

        // The first call only tells how much room the second needs.
        var bytes = 0;
        var status = PdhGetFormattedCounterArrayW(handle, Format, ref bytes, out _, items: 0);
        if (status != PDH_MORE_DATA)
            return values;

        var items = Marshal.AllocHGlobal(bytes);
        status = PdhGetFormattedCounterArrayW(handle, Format, ref bytes, out var count, items);
        var filled = status == ERROR_SUCCESS ? count : 0;
        for (var i = 0; i < filled; i++)
        {
            var item = items + (i * ItemSize);
            if (Marshal.ReadInt32(item, StatusOffset) is PDH_CSTATUS_VALID_DATA or PDH_CSTATUS_NEW_DATA)
                values.Add((counter, BitConverter.Int64BitsToDouble(Marshal.ReadInt64(item, ValueOffset))));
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
