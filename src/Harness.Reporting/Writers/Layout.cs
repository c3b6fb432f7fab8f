using System.Text.RegularExpressions;
using Harness.Analysis.Branding;
using Harness.Protocol;
using Harness.Reporting.Pages;

namespace Harness.Reporting.Writers;

/// <summary>The page's answer and its tiles.</summary>
internal sealed record Headline() : Block("headline");

internal sealed record Contents() : Block("contents");

/// <param name="Level">1 for a section, and 2 for a subsection.</param>
internal sealed record Heading(int Level, string Title, string Id) : Block("heading")
{
    public bool StartsPage { get; init; }

    /// <summary>Known only for a PDF, once it has been printed.</summary>
    public int? PageNumber { get; init; }
}

/// <summary>A page and its brand as one run of blocks, which every format writes in order.</summary>
internal sealed partial record Layout(Page Page, Theme Theme, IReadOnlyList<Block> Blocks)
{
    public string Title => Theme.Brand.Title ?? Page.Title;

    public string FullTitle => Page.Simulated ? $"{Title}: {Page.Kind} (simulated)" : $"{Title}: {Page.Kind}";

    public IReadOnlyList<Heading> Headings => [.. Blocks.OfType<Heading>()];

    public string Footer
    {
        get
        {
            string?[] parts =
            [
                Theme.Brand.Footer,
                Page.Simulated ? "Simulated data" : null,
                $"Made with vdi-harness {Product.Version}",
            ];
            return string.Join(" · ", parts.OfType<string>());
        }
    }

    /// <summary>The answer comes first.</summary>
    public static Layout ForScreen(Page page, Theme theme) =>
        new(
            page,
            theme,
            [new Headline(), new Contents(), .. Flatten(SectionsOf(page, theme.Brand), isDocument: false)]
        );

    /// <summary>A cover with the contents comes first, and the answer opens the summary.</summary>
    public static Layout ForDocument(Page page, Theme theme)
    {
        var sections = SectionsOf(page, theme.Brand);
        if (sections is not [{ Topic: Topic.Summary }, ..])
            sections.Insert(0, Section.On(Topic.Summary, []));
        sections[0] = sections[0] with { Blocks = [new Headline(), .. sections[0].Blocks] };
        return new(page, theme, [new Contents(), .. Flatten(sections, isDocument: true)]);
    }

    /// <summary>A text on a topic that the page lacks gets a section of its own.</summary>
    private static List<Section> SectionsOf(Page page, Brand brand)
    {
        var sections = page.Sections.ToList();
        foreach (var topic in Enum.GetValues<Topic>())
        {
            if (brand.TextOn(topic) is not { } text)
                continue;
            var paragraphs = EmptyLine().Split(text.Trim()).Select(part => new Paragraph(part));
            var at = sections.FindIndex(section => section.Topic == topic);
            if (at >= 0)
                sections[at] = sections[at] with { Blocks = [.. paragraphs, .. sections[at].Blocks] };
            else
                sections.Insert(topic == Topic.Summary ? 0 : sections.Count, Section.On(topic, [.. paragraphs]));
        }
        return sections;
    }

    private static List<Block> Flatten(List<Section> sections, bool isDocument)
    {
        var blocks = new List<Block>();
        void Add(Section section, int level, bool startsPage)
        {
            blocks.Add(new Heading(level, section.Title, $"part{blocks.Count + 1}") { StartsPage = startsPage });
            foreach (var block in section.Blocks)
                blocks.Add(block is ChartBlock figures ? figures with { Under = section.Title } : block);
        }

        var followsSummary = false;
        foreach (var section in sections)
        {
            var subsections = section.Subsections.Where(each => each.Blocks.Count > 0).ToList();
            if (section.Blocks.Count + subsections.Count == 0)
                continue;
            var isSummary = section.Topic == Topic.Summary;

            // The summary has a page to itself.
            var startsPage = (isSummary && isDocument) || (followsSummary && section.Topic is not null);
            Add(section, level: 1, startsPage);
            subsections.ForEach(subsection => Add(subsection, level: 2, startsPage: false));
            followsSummary = isSummary;
        }
        return blocks;
    }

    [GeneratedRegex(@"\n\s*\n")]
    private static partial Regex EmptyLine();
}
