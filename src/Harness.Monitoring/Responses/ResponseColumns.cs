using Harness.Monitoring.Csv;
using Harness.Protocol;

namespace Harness.Monitoring.Responses;

/// <summary>Where a responses CSV has each of its columns.</summary>
internal sealed record ResponseColumns
{
    public const string ResponseName = "response_ms";

    private static readonly string[] Known =
    [
        ResponseName,
        "time",
        "session",
        "host",
        "active_sessions",
        "phase",
        "outcome",
        "configuration",
        "run",
        "simulated",
    ];

    public required int Response { get; init; }

    public int? Time { get; init; }

    public int? Session { get; init; }

    public int? Host { get; init; }

    public int? Load { get; init; }

    public int? Phase { get; init; }

    public int? Outcome { get; init; }

    /// <summary>The names of the columns that hold something and are not read.</summary>
    public IReadOnlyList<string> Unused { get; init; } = [];

    public static ResponseColumns Of(CsvTable table)
    {
        bool IsFilled(int column) => table.Rows.Any(row => row[column].Length > 0);
        bool IsKnown(int column) => Known.Any(name => CsvText.SameName(name, table.Header[column]));
        int? Filled(string name) => table.Column(name) is { } column && IsFilled(column) ? column : null;
        var unused = Enumerable.Range(0, table.Header.Count).Where(column => !IsKnown(column) && IsFilled(column));
        var columns = new ResponseColumns
        {
            Response = table.Column(ResponseName)!.Value,
            Time = Filled("time"),
            Session = table.Column("session"),
            Host = Filled("host"),
            Load = table.Column("active_sessions"),
            Phase = Filled("phase"),
            Outcome = table.Column("outcome"),
            Unused = [.. unused.Select(column => RowList.Column(table, column))],
        };
        var hasLoad = columns is { Load: not null } or { Time: not null, Session: not null };
        if (hasLoad)
            return columns;

        var advice =
            columns.Unused.Count > 0
                ? " If one of its columns holds that, say which, as in --column Users=active_sessions."
                : "";
        throw new BadInputException(
            $"{table.Path}: beside '{ResponseName}' it needs a column 'active_sessions', "
                + $"or both 'time' and 'session'.{advice}"
        );
    }
}
