namespace Harness.Reporting.Data;

/// <summary>One table of data. A cell is text, a number, a time, a truth value, or null for what was not measured.</summary>
internal sealed record Sheet(string Name, IReadOnlyList<string> Head, IEnumerable<object?[]> Rows)
{
    public Sheet Without(string column) =>
        Head.ToList().IndexOf(column) is >= 0 and var at
            ? new(
                Name,
                [.. Head.Where((_, i) => i != at)],
                Rows.Select(row => (object?[])[.. row[..at], .. row[(at + 1)..]])
            )
            : this;

    public Sheet MarkedIf(bool simulated) =>
        simulated ? new(Name, [.. Head, "simulated"], Rows.Select(row => (object?[])[.. row, true])) : this;
}
