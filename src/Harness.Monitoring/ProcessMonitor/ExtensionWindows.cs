using Harness.Analysis.Logons;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.ProcessMonitor;

/// <summary>
/// Finds the Group Policy extension that a row belongs to: the one that ran in its process at its time, and if several
/// did, on its thread.
/// </summary>
internal sealed class ExtensionWindows
{
    private const int MinutesInDay = 24 * 60;
    private const int MinuteMs = 60_000;
    private const int LongestExtensionMs = 60 * MinuteMs;

    private readonly CsvStream _rows;
    private readonly TraceClock _clock;
    private readonly int? _process;
    private readonly int? _thread;
    private readonly ILookup<(long Process, int Minute), Window> _windows;
    private readonly HashSet<long> _processes;

    public ExtensionWindows(ExportFile file, CsvStream rows, TraceClock clock)
    {
        _rows = rows;
        _clock = clock;
        _process = rows.Column("PID");
        _thread = rows.Column("TID");

        // Each window is filed under every minute that it touches, so that a row looks at only a few.
        var filed =
            from logon in file.Options.Logons
            from window in WindowsOf(logon, clock.Zone)
            from minute in Enumerable.Range(MinuteOf(window.From), 2 + (int)(window.Part.Ms / MinuteMs))
            select (Key: (window.Process, minute % MinutesInDay), Window: window);
        _windows = filed.ToLookup(each => each.Key, each => each.Window);
        _processes = [.. _windows.Select(each => each.Key.Process)];
    }

    public bool Any => _processes.Count > 0;

    /// <returns>
    /// The name of the current row's extension. Null when there is none, or it may be one of several.
    /// </returns>
    public string? Find()
    {
        if (_processes.Count == 0 || _process is not { } column)
            return null;
        if (!long.TryParse(_rows[column], out var process) || !_processes.Contains(process))
            return null;
        return _clock.Now() is { } now ? Find(process, now) : null;
    }

    private static IEnumerable<Window> WindowsOf(Logon logon, TimeZoneInfo zone)
    {
        var extensions = logon
            .Phases.Where(phase => phase.Name == PhaseNames.GroupPolicy)
            .SelectMany(phase => phase.Parts);
        foreach (var part in extensions)
        {
            if (part is not { StartMs: { } startMs, Worker.Process: { } process, Ms: > 0 and < LongestExtensionMs })
                continue;

            var start = TimeZoneInfo.ConvertTime(logon.Started!.Value.AddMilliseconds(startMs), zone).DateTime;
            var from = TimeOnly.FromDateTime(start);
            var to = TimeOnly.FromDateTime(start.AddMilliseconds(part.Ms));
            yield return new Window(part, process, DateOnly.FromDateTime(start), from, to);
        }
    }

    private static int MinuteOf(TimeOnly time) => (60 * time.Hour) + time.Minute;

    private string? Find(long process, TimeOnly now)
    {
        var isPastMidnight = now < _clock.First;
        var day = _clock.Day?.AddDays(isPastMidnight ? 1 : 0);
        var open = _windows[(process, MinuteOf(now))].Where(window => window.Holds(day, now)).ToList();
        if (open.DistinctBy(window => window.Part.Name).Count() > 1)
            open.RemoveAll(window => !IsOnThreadOf(window));

        var names = open.Select(window => window.Part.Name).Distinct().ToList();
        return names.Count == 1 ? names[0] : null;
    }

    private bool IsOnThreadOf(Window window) =>
        _thread is { } column && _rows[column].SequenceEqual($"{window.Part.Worker.Thread}");

    /// <summary>The time in which one extension ran.</summary>
    private sealed record Window(LogonPart Part, long Process, DateOnly Day, TimeOnly From, TimeOnly To)
    {
        /// <param name="day">Null when the trace has no dates.</param>
        public bool Holds(DateOnly? day, TimeOnly time)
        {
            if (!time.IsBetween(From, To))
                return false;

            var isPastMidnight = time < From;
            return day is null || day == Day.AddDays(isPastMidnight ? 1 : 0);
        }
    }
}
