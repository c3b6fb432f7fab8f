using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Monitoring.Csv;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.Responses;

/// <summary>The cells of a responses CSV, read as responses.</summary>
internal sealed class ResponseRows
{
    private const int MostSessions = 1_000_000;

    private readonly CsvTable _table;
    private readonly ResponseColumns _columns;
    private readonly Dictionary<string, int> _sessions = new(StringComparer.OrdinalIgnoreCase);

    /// <param name="times">One for each row, if the file has them.</param>
    public ResponseRows(CsvTable table, ResponseColumns columns, double[]? times)
    {
        _table = table;
        _columns = columns;
        var values = table.Numbers(columns.Response);
        var loads = columns.Load is { } load ? table.Numbers(load, whole: true) : null;
        for (var i = 0; i < values.Length; i++)
            Add(table.Rows[i], values[i], loads is null ? 0 : loads[i], times?[i]);
    }

    public List<ResponseRow> Usable { get; } = [];

    /// <summary>The lines without a response, and without an outcome that says why.</summary>
    public List<int> Empty { get; } = [];

    /// <summary>Nothing answers in no time, so a tool that writes 0 got no answer.</summary>
    public List<ResponseRow> Zeros { get; } = [];

    /// <summary>The session host of each session, by the session's number.</summary>
    public Dictionary<int, string> Hosts { get; } = [];

    private void Add(CsvRow row, double? ms, double? load, double? atMs)
    {
        var outcome = Choice(row, _columns.Outcome, Outcome.Ok);
        if (ms is null && outcome == Outcome.Ok)
        {
            Empty.Add(row.Line);
            return;
        }

        if (ms < 0)
            throw _table.Problem(row, $"a response of {ms} ms is negative.");
        if (load is not (>= 0 and <= MostSessions))
            throw _table.Problem(row, $"'active_sessions' must be a number from 0 to {MostSessions:#,0}.");

        // A timeout without its time is slow all the same, and must stay out of the medians as a failure does.
        var isUntimed = ms is null or 0;
        var response = new Response(
            atMs ?? load.Value,
            SessionOf(row),
            ms ?? 0,
            Choice(row, _columns.Phase, Phase.Ramp),
            isUntimed ? Outcome.Failed : outcome,
            (int)Math.Round(load.Value)
        );
        var list = isUntimed && outcome == Outcome.Ok ? Zeros : Usable;
        list.Add(new ResponseRow(row.Line, response));
    }

    /// <summary>
    /// Each host may number its own sessions, so a name means one session only together with its host.
    /// </summary>
    private int SessionOf(CsvRow row)
    {
        var name = _columns.Session is { } session ? row.Name(session) : "";
        if (_columns.Load is null && name.Length == 0)
            throw _table.Problem(row, "'session' is empty.");

        var host = _columns.Host is { } column ? row.Name(column) : "";
        var key = $"{name}\n{host}";
        _sessions.TryAdd(key, _sessions.Count + 1);
        if (host.Length > 0)
            Hosts.TryAdd(_sessions[key], host);
        return _sessions[key];
    }

    private T Choice<T>(CsvRow row, int? column, T usual)
        where T : struct, Enum
    {
        if (column is null || row[column.Value] is not [var first, ..] cell)
            return usual;
        if (char.IsLetter(first) && Enum.TryParse<T>(CsvText.Plain(cell), ignoreCase: true, out var value))
            return value;

        var choices = string.Join(", ", Enum.GetValues<T>().Select(choice => Say.Word(choice)));
        throw _table.Problem(row, $"column '{_table.Header[column.Value]}' must be one of {choices}.");
    }
}
