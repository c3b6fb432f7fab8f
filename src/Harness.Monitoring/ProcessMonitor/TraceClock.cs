using System.Runtime.CompilerServices;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.ProcessMonitor;

/// <summary>
/// A trace's times of day. Parsing one costs more than the rest of its row, so it is done only on demand.
/// </summary>
internal sealed class TraceClock(ExportFile file, CsvStream rows)
{
    private readonly int? _time = rows.Column("Time of Day");
    private readonly int? _date = rows.Column("Date & Time");
    private readonly char[] _last = new char[40];
    private int _lastLength;
    private bool _hasFirstRow;

    public TimeOnly? First { get; private set; }

    /// <summary>Present when the first row's time cannot be read: why not.</summary>
    public string? Unreadable { get; private set; }

    public TimeZoneInfo Zone { get; } = file.Options.Zone ?? TimeZoneInfo.Local;

    /// <summary>The day of the first row, where the trace has dates.</summary>
    public DateOnly? Day { get; private set; }

    public TimeOnly? Now() => _time is { } column ? Parse(rows[column]) : null;

    /// <summary>Call it for each row.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public void Note()
    {
        if (_time is not { } column)
            return;
        if (!_hasFirstRow)
            NoteFirstRow();
        var cell = rows[column];
        _lastLength = cell.TryCopyTo(_last) ? cell.Length : 0;
    }

    /// <summary>For the second half of a trace, which began when its first half did.</summary>
    public void BeginAs(TraceClock earlier)
    {
        _hasFirstRow = true;
        First = earlier.First;
        Unreadable = earlier.Unreadable;
        Day = earlier.Day;
    }

    /// <summary>A trace is taken to be shorter than a day.</summary>
    public (DateTimeOffset? From, DateTimeOffset? To, double? Ms) Span()
    {
        var length = Parse(_last.AsSpan(0, _lastLength)) - First;
        var day = Day;
        if (day is null && file.Options.Around is { } around)
            day = DateOnly.FromDateTime(TimeZoneInfo.ConvertTime(around, Zone).DateTime);
        if (length is null || day is null)
            return (null, null, length?.TotalMilliseconds);

        var local = day.Value.ToDateTime(First!.Value);
        var from = new DateTimeOffset(local, Zone.GetUtcOffset(local)).ToUniversalTime();
        return (from, from + length, length.Value.TotalMilliseconds);
    }

    /// <summary>Why the current row has no time of day.</summary>
    public string WhyNoTime()
    {
        var cell = rows.Text(_time);
        if (cell is "")
            return "Time of Day is empty.";
        return RegionalTime.IsCutShort(cell)
            ? $"'{cell}' is not a complete time of day. "
                + "A spreadsheet cuts times short when it saves; import the file as Process Monitor wrote it."
            : $"'{NumberText.Shorten(cell)}' is not a time of day in a known regional format. "
                + "Set Windows' long time format to HH:mm:ss, and save the trace again.";
    }

    private void NoteFirstRow()
    {
        _hasFirstRow = true;
        First = Now();
        Unreadable = First is null ? WhyNoTime() : null;
        var dates = new TimeCells(file, () => [])
        {
            Zone = TimeZoneInfo.Utc,
            Near = file.Options.Around ?? file.Options.Logons.Max(logon => logon.Started),
        };
        if (dates.Read(RegionalTime.AfterDate(rows.Text(_date))) is not { } date)
            return;
        if (dates.Findings("").All(finding => finding.Id != "date-order-assumed"))
            Day = DateOnly.FromDateTime(date.DateTime);
    }

    private static TimeOnly? Parse(ReadOnlySpan<char> cell) => RegionalTime.Parse(cell.ToString());
}
