using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

internal abstract record Block(string Kind);

internal sealed record Paragraph(string Text) : Block("paragraph");

/// <param name="TextColumns">How many columns, from the left, hold words. The rest hold figures.</param>
internal sealed record Table(
    IReadOnlyList<string> Head,
    IReadOnlyList<string[]> Rows,
    int TextColumns = 1,
    string Caption = ""
) : Block("table")
{
    /// <summary>On a screen, only its caption shows until the reader opens it.</summary>
    public bool IsFolded { get; init; }

    /// <summary>Its last row sums the others.</summary>
    public bool HasTotal { get; init; }

    /// <summary>For each row, the file that its first cell leads to, if any.</summary>
    public IReadOnlyList<string?> Links { get; init; } = [];

    /// <summary>Leaves out a column that some reports do not have.</summary>
    public Table WithoutIf(bool isAbsent, string column)
    {
        if (!isAbsent)
            return this;
        var at = Head.ToList().IndexOf(column);
        string[] Without(IEnumerable<string> cells) => [.. cells.Where((_, index) => index != at)];
        return this with
        {
            Head = Without(Head),
            Rows = [.. Rows.Select(Without)],
            TextColumns = at < TextColumns ? TextColumns - 1 : TextColumns,
        };
    }
}

internal sealed record ChartBlock(params Chart[] Items) : Block("figures")
{
    /// <summary>The heading right above, which a chart's title need not repeat.</summary>
    public string Under { get; init; } = "";
}

internal sealed record Bullets(IReadOnlyList<string> Items) : Block("bullets");

internal sealed record CommandLine(string Text) : Block("command");

internal sealed record FindingList(IReadOnlyList<ShownFinding> Items) : Block("findings")
{
    public static Block Of(IReadOnlyList<Finding> findings)
    {
        if (findings.Count == 0)
            return new Paragraph("None of the checks found a reason to doubt these figures.");
        var shown = findings.Select(each => new ShownFinding(
            Say.Word(each.Severity),
            each.Id,
            each.Message,
            each.Remedy
        ));
        return new FindingList([.. shown]);
    }
}

internal sealed record ShownFinding(string Severity, string Id, string Message, string Remedy);
