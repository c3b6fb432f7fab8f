using Harness.Analysis.Findings;
using Harness.Analysis.Load;
using Harness.Analysis.Runs;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;
using Harness.Monitoring.Responses;
using Harness.Protocol;

namespace Harness.Monitoring;

/// <summary>Responses that another tool measured, or that <c>export</c> wrote.</summary>
public static class ResponsesCsv
{
    public static Run Read(string path) => Read(path, new ImportOptions());

    /// <param name="options">Its encoding, renamed columns and order of dates apply.</param>
    public static Run Read(string path, ImportOptions options)
    {
        var table = CsvTable.Read(path, options, ResponseColumns.ResponseName);
        foreach (var (theirs, usual) in options.Renamed)
        {
            if (table.Column(usual) is null)
                throw new BadInputException($"{path}: --column names '{theirs}', but the file has no such column.");
        }

        return Read(table);
    }

    internal static Run Read(CsvTable table)
    {
        RequireOneRun(table);
        var columns = ResponseColumns.Of(table);
        RequireNoDwell(table, columns);
        var (times, started) = columns.Time is { } time ? table.Times(time) : (null, null);
        // A column that only holds the day orders nothing.
        var hasTimes = times is not null && (columns.Load is null || times.Length == 1 || times.Max() > 0);
        var cells = new ResponseRows(table, columns, hasTimes ? times : null);
        if (cells.Usable.Count == 0)
        {
            var content = cells.Zeros.Count > 0 ? "holds only zeros" : "is empty";
            throw new BadInputException($"{table.Path}: the column '{ResponseColumns.ResponseName}' {content}.");
        }

        var notes = new[]
        {
            ResponseNotes.Empty(cells.Empty, table.Rows.Count),
            ResponseNotes.Zeros(cells.Zeros, table.Rows.Count),
            ResponseNotes.Unused(columns.Unused),
            table.EncodingWarning,
        }
            .OfType<Finding>()
            .ToList();
        var rows = hasTimes ? StrayRows.WithoutStrayTimes(cells.Usable, notes) : cells.Usable;
        rows = columns.Load is null
            ? WithInferredLoad(rows, notes)
            : StrayRows.WithoutStrayLoads(rows, hasTimes, notes);
        if (columns.Phase is null)
            rows = InferredPhases.Mark(rows, hasTimes, notes);
        else if (InferredPhases.Unmeasured(rows) is { } unmeasured)
            notes.Add(unmeasured);

        var simulated = table.Column("simulated");
        return new Run
        {
            Name = Path.GetFileNameWithoutExtension(table.Path),
            Started = hasTimes ? started : null,
            HasTimes = hasTimes,
            Simulated = table.Rows.Any(row => table.YesOrNo(row, simulated) == true),
            Responses = rows.ConvertAll(row => row.Response),
            HostsOfResponses = cells.Hosts,
            Notes = notes,
        };
    }

    private static void RequireOneRun(CsvTable table)
    {
        if (table.Rows.Count == 0)
            throw new BadInputException($"{table.Path}: there are no responses under the header.");

        var holdsSeveral = new[] { table.Column("configuration"), table.Column("run") }
            .OfType<int>()
            .Any(column => table.Rows.DistinctBy(row => row.Name(column)).Count() > 1);
        if (holdsSeveral)
        {
            throw new BadInputException(
                $"{table.Path}: it holds several runs, which must not be pooled. "
                    + "Use `vdi-harness compare`, or keep one run's rows."
            );
        }
    }

    private static void RequireNoDwell(CsvTable table, ResponseColumns columns)
    {
        if (columns.Phase is not { } phase)
            return;
        if (table.Rows.Any(row => row[phase].StartsWith("dwell-", StringComparison.Ordinal)))
        {
            throw new BadInputException(
                $"{table.Path}: these are the responses of a dwell, "
                    + "whose capacity cannot be told from them alone. Give the run's folder."
            );
        }
    }

    private static List<ResponseRow> WithInferredLoad(List<ResponseRow> rows, List<Finding> notes)
    {
        var placed = InferredLoad.Place(rows.ConvertAll(row => row.Response));
        var withLoad = rows.Zip(placed, (row, response) => row with { Response = response }).ToList();
        notes.Add(ResponseNotes.CoarseTimes(withLoad) ?? ResponseNotes.InferredLoad());
        return withLoad;
    }
}
