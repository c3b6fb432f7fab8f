using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.ControlUp;

/// <param name="IsAskedFor">It is no known measure, and is read because of --counter.</param>
internal sealed record MeasureColumn(Measure Measure, int Column, bool IsAskedFor);

/// <summary>Where one of ControlUp's files has each of its columns.</summary>
internal sealed class SnapshotColumns
{
    public SnapshotColumns(View view, CsvStream rows, ImportOptions options)
    {
        Extracted = rows.Column(Layout.TimeColumn);
        Status = rows.Column("Status");
        Simulated = rows.Column("Simulated");
        Entity = rows.Column(view.Entity);
        User = rows.Column(View.User);
        Process = view == View.Processes ? rows.Column(View.OwnName) : null;
        Sessions = view == View.Sessions ? new SessionColumns(rows) : null;
        Measures = MeasuresOf(view, rows, options);

        Numeric = [.. Measures.Select(each => each.Column), .. Sessions?.Durations ?? []];
        Identifying = [.. new[] { Entity, User, Process, Status }.OfType<int>().Distinct()];

        int?[] timesAndIds = [Extracted, Sessions?.Time, Sessions?.Id, rows.Column("PID", "iPID")];
        var named = Enumerable.Range(0, rows.Names.Length).Where(column => rows.Names[column] is not "");
        Unread = [.. named.Except(Identifying).Except(Numeric).Except(timesAndIds.OfType<int>())];
    }

    /// <summary>When the row was exported. Only a merged export has this column.</summary>
    public int? Extracted { get; }

    public int? Status { get; }

    public int? Simulated { get; }

    /// <summary>The machine or folder that a row is about.</summary>
    public int? Entity { get; }

    public int? User { get; }

    /// <summary>Present in the Processes view.</summary>
    public int? Process { get; }

    /// <summary>Present in the Sessions view.</summary>
    public SessionColumns? Sessions { get; }

    public List<MeasureColumn> Measures { get; }

    /// <summary>The columns that are read as numbers.</summary>
    public List<int> Numeric { get; }

    /// <summary>The columns that say what a row is about.</summary>
    public List<int> Identifying { get; }

    public List<int> Unread { get; }

    private static List<MeasureColumn> MeasuresOf(View view, CsvStream rows, ImportOptions options)
    {
        var measures = new List<MeasureColumn>();
        foreach (var measure in view.Measures)
        {
            if (rows.Column(measure.Names) is { } column)
                measures.Add(new MeasureColumn(measure, column, IsAskedFor: false));
        }

        for (var column = 0; column < rows.Names.Length; column++)
        {
            var name = rows.Names[column];
            if (options.AsksFor(name) && !measures.Exists(known => known.Column == column))
                measures.Add(new MeasureColumn(new Measure(name), column, IsAskedFor: true));
        }

        return measures;
    }
}
