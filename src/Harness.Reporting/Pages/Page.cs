using System.Diagnostics;
using System.Text.Encodings.Web;
using System.Text.Unicode;
using Fluid;
using Fluid.Values;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Protocol;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>A report as plain text and pictures. Only the template makes markup, and it escapes all of this.</summary>
internal sealed record Page(
    string Kind,
    string Title,
    string Subtitle,
    string Answer,
    bool Simulated,
    IReadOnlyList<Tile> Tiles,
    IReadOnlyList<Section> Sections
)
{
    /// <summary>The answer is not a plain result, and is set apart in colour.</summary>
    public bool Doubtful { get; init; }

    /// <summary>The browser asks for it again every few seconds.</summary>
    public bool Refreshes { get; init; }

    public IEnumerable<Chart> Charts() =>
        Sections.SelectMany(section => section.Blocks).OfType<Figures>().SelectMany(figures => figures.Items);

    public string Render()
    {
        var options = new TemplateOptions { MemberAccessStrategy = UnsafeMemberAccessStrategy.Instance };
        options.Filters.AddFilter("png", (chart, _, _) =>
            new StringValue(Convert.ToBase64String(((Chart)chart.ToObjectValue()).Png()))
        );
        options.Filters.AddFilter("unknown", (block, _, _) =>
            throw new UnreachableException($"The template cannot show a {((Block)block.ToObjectValue()).Kind}.")
        );
        var context = new TemplateContext(options)
            .SetValue("page", this)
            .SetValue("css", Resource("page.css"))
            .SetValue("version", Product.Version);
        return new FluidParser().Parse(Resource("page.liquid")).Render(context, HtmlEncoder.Create(UnicodeRanges.All));
    }

    private static string Resource(string name)
    {
        using var reader = new StreamReader(typeof(Page).Assembly.GetManifestResourceStream(name)!);
        return reader.ReadToEnd();
    }
}

internal sealed record Tile(string Label, string Value, string Note);

/// <summary>A section without blocks is left out.</summary>
internal sealed record Section(string Title, IReadOnlyList<Block> Blocks, bool StartsPage = false);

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
    /// <summary>Leaves out a column of figures that some tests do not have.</summary>
    public Table WithoutIf(bool isAbsent, string column)
    {
        if (!isAbsent)
            return this;
        var at = Head.ToList().IndexOf(column);
        string[] Without(IEnumerable<string> cells) => [.. cells.Where((_, index) => index != at)];
        return this with { Head = Without(Head), Rows = [.. Rows.Select(Without)] };
    }
}

internal sealed record Figures(params Chart[] Items) : Block("figures");

internal sealed record Bullets(IReadOnlyList<string> Items) : Block("bullets");

internal sealed record CommandLine(string Text) : Block("command");

internal sealed record FindingList(IReadOnlyList<string[]> Items) : Block("findings")
{
    public static Block Of(IReadOnlyList<Finding> findings) =>
        findings.Count == 0
            ? new Paragraph("None of the checks found a reason to doubt these figures.")
            : new FindingList([
                .. findings.Select(finding =>
                    new[] { Say.Word(finding.Severity), finding.Id, finding.Message, finding.Remedy }
                ),
            ]);
}
