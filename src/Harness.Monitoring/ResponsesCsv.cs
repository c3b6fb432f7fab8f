using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Load;
using Harness.Analysis.Runs;
using Harness.Monitoring.Csv;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Monitoring;

/// <summary>Responses that another tool measured, or that <c>export</c> wrote.</summary>
public static class ResponsesCsv
{
    public static Run Read(string path) => Read(CsvTable.Read(path, "response_ms"));

    internal static Run Read(CsvTable table)
    {
        var (time, session, load, phase) = (
            table.Column("time"),
            table.Column("session"),
            table.Column("active_sessions"),
            table.Column("phase")
        );
        if (load is null && (time is null || session is null))
        {
            throw new BadInputException(
                $"{table.Path}: beside 'response_ms' it needs a column 'active_sessions', or both 'time' and 'session'."
            );
        }

        if (table.Rows.Count == 0)
            throw new BadInputException($"{table.Path}: there are no responses under the header.");
        if (
            new[] { table.Column("configuration"), table.Column("run") }
                .OfType<int>()
                .Any(column => table.Rows.DistinctBy(row => row[column]).Count() > 1)
        )
        {
            throw new BadInputException(
                $"{table.Path}: it holds several runs, which must not be pooled. Use `vdi-harness compare`, or keep one run's rows."
            );
        }

        var (times, started) = time is null ? (null, null) : table.Times(time.Value);
        var responses = ReadRows(table, times, session, load, phase);
        if (responses.Count == 0)
            throw new BadInputException($"{table.Path}: the column 'response_ms' is empty.");
        var placed = load is null ? InferredLoad.Place(responses) : responses;
        return new Run
        {
            Name = Path.GetFileNameWithoutExtension(table.Path),
            Started = started,
            Simulated =
                table.Column("simulated") is not null && table.Rows.Any(row => table.Says(row, "simulated", true)),
            Responses = time is not null && phase is null ? MarkDrain(placed) : placed,
            Notes = [.. Notes(table.Rows.Count - responses.Count, inferred: load is null)],
        };
    }

    private static List<Response> ReadRows(CsvTable table, double[]? times, int? session, int? load, int? phase)
    {
        var values = table.Numbers(table.Column("response_ms")!.Value);
        var loads = load is null ? null : table.Numbers(load.Value, whole: true);
        var outcome = table.Column("outcome");
        var sessions = new Dictionary<string, int>(StringComparer.OrdinalIgnoreCase);
        var responses = new List<Response>();
        for (var i = 0; i < values.Length; i++)
        {
            var row = table.Rows[i];
            if (values[i] is not { } ms)
                continue;
            if (ms < 0)
                throw table.Problem(row, $"a response of {ms} ms is negative.");
            if (loads is not null && loads[i] is not (>= 0 and <= 1_000_000))
                throw table.Problem(row, "'active_sessions' must be a number from 0 to 1,000,000.");
            var name = session is null ? "" : row[session.Value];
            if (loads is null && name.Length == 0)
                throw table.Problem(row, "'session' is empty.");
            sessions.TryAdd(name, sessions.Count + 1);
            responses.Add(
                new Response(
                    times?[i] ?? loads![i]!.Value,
                    sessions[name],
                    ms,
                    Choice(table, row, phase, Phase.Ramp),
                    Choice(table, row, outcome, Outcome.Ok),
                    (int)Math.Round(loads?[i] ?? 0)
                )
            );
        }
        return responses;
    }

    private static T Choice<T>(CsvTable table, CsvRow row, int? column, T usual)
        where T : struct, Enum =>
        column is null || row[column.Value] is not [var first, ..] cell ? usual
        : char.IsLetter(first) && Enum.TryParse<T>(cell.Replace("-", ""), ignoreCase: true, out var value) ? value
        : throw table.Problem(
            row,
            $"column '{table.Header[column.Value]}' must be one of {string.Join(", ", Enum.GetValues<T>().Select(choice => Say.Word(choice)))}."
        );

    /// <summary>While sessions log off, the backlog of the peak shows up at lower loads, where it does not belong.</summary>
    private static List<Response> MarkDrain(IReadOnlyList<Response> responses)
    {
        var lastAtPeak = responses.MaxBy(response => (response.Load, response.AtMs)).AtMs;
        return
        [
            .. responses.Select(response =>
                response.AtMs > lastAtPeak ? response with { Phase = Phase.Drain } : response
            ),
        ];
    }

    private static IEnumerable<Finding> Notes(int empty, bool inferred)
    {
        if (empty > 0)
        {
            yield return Finding.Warning(
                "empty-responses",
                $"{Say.Count(empty, "row")} had no response and could not be used. If those were timeouts, the capacity is overstated.",
                "Give a timeout the time that it was allowed."
            );
        }
        if (inferred)
        {
            yield return Finding.Info(
                "load-inferred",
                "The load was worked out from when each session responded. A session counts only from its first response, so the capacity is a little understated.",
                "Add a column active_sessions."
            );
        }
    }
}
