using System.Runtime.CompilerServices;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Monitoring.ProcessMonitor;

/// <summary>One pass over the rows of a trace, or of one half of it.</summary>
internal sealed class TracePass
{
    private readonly CsvStream _rows;
    private readonly int _operationColumn;
    private readonly int? _durationColumn;
    private readonly NumberCells? _numbers;
    private readonly RowFilter _filter;
    private readonly ExtensionWindows _extensions;

    private TracePass(ExportFile file, CsvHeader header, CsvStream rows)
    {
        _rows = rows;
        _operationColumn = rows.Column("Operation")!.Value;
        _durationColumn = rows.Column("Duration");
        _numbers = _durationColumn is { } column ? new NumberCells(file, rows, header.Separator, [column]) : null;
        Clock = new TraceClock(file, rows);
        Sums = new TraceSums(rows);
        _filter = new RowFilter(file, rows, Clock);
        _extensions = new ExtensionWindows(file, rows, Clock);
    }

    public TraceClock Clock { get; }

    public TraceSums Sums { get; }

    public ReadLosses Losses => _rows.Losses;

    public long Rows => _rows.Rows;

    /// <summary>The rows that passed the filter.</summary>
    public long Kept { get; private set; }

    public bool HasDurations => _durationColumn is not null;

    public bool KnowsExtensions => _extensions.Any;

    public static TracePass ReadWhole(ExportFile file, CsvHeader header)
    {
        using var rows = new CsvStream(file, header, linesAreRows: false);
        var pass = new TracePass(file, header, rows);
        pass.ReadRest();
        return pass;
    }

    /// <summary>Reads both halves at once.</summary>
    /// <returns>
    /// Null when anything was wrong with either. The cut may then have been inside a cell, and the second half does not
    /// know the numbers of its lines, so the trace has to be read whole.
    /// </returns>
    public static TracePass[]? TryReadHalves(ExportFile file, CsvHeader header)
    {
        if (FileHalf.Cut(file) is not var (firstHalf, secondHalf))
            return null;

        using var firstRows = new CsvStream(file with { Half = firstHalf }, header, linesAreRows: false);
        using var secondRows = new CsvStream(file with { Half = secondHalf }, header, linesAreRows: false);
        var first = new TracePass(file, header, firstRows);
        var second = new TracePass(file, header, secondRows);
        if (!first.ReadRow() || first.Rows == 0)
            return null;

        second.Clock.BeginAs(first.Clock);

        var readingSecond = Task.Run(second.TryReadRest);
        var isFirstSound = first.TryReadRest();
        var isSecondSound = readingSecond.GetAwaiter().GetResult();
        return isFirstSound && isSecondSound && second.Rows > 0 ? [first, second] : null;
    }

    private bool TryReadRest()
    {
        try
        {
            ReadRest();
            return !Losses.HasRowsOrCells;
        }
        catch (Exception error) when (error is BadInputException or NotSupportedException or IOException)
        {
            return false;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void ReadRest()
    {
        var hasMore = true;
        while (hasMore)
            hasMore = ReadRow();
    }

    /// <returns>False at the end.</returns>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private bool ReadRow()
    {
        if (!_rows.MoveNext())
            return false;

        var operation = _rows[_operationColumn];
        if (operation.IsEmpty)
        {
            _rows.Reject();
            return true;
        }

        Clock.Note();
        if (_filter.Keeps())
        {
            Sums.Add(operation, ReadDurationMs(), _extensions.Find());
            Kept++;
        }

        return true;
    }

    /// <returns>NaN when the row has none.</returns>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private double ReadDurationMs()
    {
        var ms = 1000 * (_numbers?.Read(_durationColumn!.Value) ?? double.NaN);
        if (ms < 0)
        {
            Losses.Cell(_rows.Line, "Duration");
            return double.NaN;
        }

        return ms;
    }
}
