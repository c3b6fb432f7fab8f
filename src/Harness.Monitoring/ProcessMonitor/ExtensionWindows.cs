using Harness.Analysis.Logons;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.ProcessMonitor;

/// <summary>Finds the Group Policy extension that a row belongs to: the one that ran in its process at its time, and if several did, on its thread.</summary>
internal sealed class ExtensionWindows
{
    private readonly CsvStream _rows;
    private readonly TraceClock _clock;
    private readonly int? _process;
    private readonly int? _thread;
    private readonly ILookup<(long Process, int Minute), Window> _windows;
    private readonly HashSet<long> _processes;

    public ExtensionWindows(ExportFile file, CsvStream rows, TraceClock clock)
    {
        (_rows, _clock, _process, _thread) = (rows, clock, rows.Column("PID"), rows.Column("TID"));
        _windows = (
            from logon in file.Options.Logons
            from part in logon
                .Phases.Where(phase => phase.Name == PhaseNames.GroupPolicy)
                .SelectMany(phase => phase.Parts)
            where part is { StartMs: not null, Worker.Process: not null, Ms: > 0 and < 3_600_000 }
            let start = TimeZoneInfo
                .ConvertTime(logon.Started!.Value.AddMilliseconds(part.StartMs!.Value), clock.Zone)
                .DateTime
            let window = new Window(
                part,
                DateOnly.FromDateTime(start),
                TimeOnly.FromDateTime(start),
                TimeOnly.FromDateTime(start.AddMilliseconds(part.Ms))
            )
            from minute in Enumerable.Range(MinuteOf(window.From), 2 + (int)(part.Ms / 60_000))
            select (Key: (part.Worker.Process!.Value, minute % 1440), window)
        ).ToLookup(each => each.Key, each => each.window);
        _processes = [.. _windows.Select(each => each.Key.Process)];
    }

    public bool Any => _processes.Count > 0;

    public string? Find()
    {
        if (
            _processes.Count == 0
            || _process is not { } column
            || !long.TryParse(_rows[column], out var process)
            || !_processes.Contains(process)
            || _clock.Now() is not { } now
        )
        {
            return null;
        }

        var day = _clock.Day?.AddDays(now < _clock.First ? 1 : 0);
        var open = _windows[(process, MinuteOf(now))]
            .Where(window =>
                now.IsBetween(window.From, window.To)
                && (day is null || window.Day.AddDays(now < window.From ? 1 : 0) == day)
            )
            .ToList();
        if (open.DistinctBy(window => window.Part.Name).Count() > 1)
        {
            open.RemoveAll(window =>
                _thread is not { } thread || !_rows[thread].SequenceEqual($"{window.Part.Worker.Thread}")
            );
        }

        return open.Select(window => window.Part.Name).Distinct().ToList() is [var only] ? only : null;
    }

    private static int MinuteOf(TimeOnly time) => (60 * time.Hour) + time.Minute;

    private sealed record Window(LogonPart Part, DateOnly Day, TimeOnly From, TimeOnly To);
}
