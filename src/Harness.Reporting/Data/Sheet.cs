namespace Harness.Reporting.Data;

/// <summary>
/// One table of data. A cell is text, a number, a time, a truth value, or null for what was not measured.
/// </summary>
internal sealed record Sheet(string Name, IReadOnlyList<string> Head, IEnumerable<object?[]> Rows)
{
    public Sheet Without(string column)
    {
        var at = Head.ToList().IndexOf(column);
        if (at < 0)
            return this;

        object?[] Shortened(object?[] row) => [.. row[..at], .. row[(at + 1)..]];
        return new Sheet(Name, [.. Head.Where((_, i) => i != at)], Rows.Select(Shortened));
    }

    /// <summary>Adds a column that says so to simulated data.</summary>
    public Sheet MarkedIf(bool simulated)
    {
        static object?[] Marked(object?[] row) => [.. row, true];
        return simulated ? new Sheet(Name, [.. Head, "simulated"], Rows.Select(Marked)) : this;
    }
}
