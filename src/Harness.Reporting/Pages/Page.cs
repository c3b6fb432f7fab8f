using Harness.Analysis.Branding;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>A report as plain text and pictures. Only the writers make markup, and they escape all of this.</summary>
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
    public string SimulatedNotice { get; init; } =
        "Simulated: these figures come from a model, and no real host was measured.";

    /// <summary>The answer is not a plain result, and is set apart in colour.</summary>
    public bool Doubtful { get; init; }

    /// <summary>The browser asks for it again every few seconds.</summary>
    public bool Refreshes { get; init; }

    /// <summary>The report of the experiment that this run belongs to.</summary>
    public string? ParentReport { get; init; }

    public IEnumerable<Chart> Charts() =>
        Sections
            .SelectMany(section => section.Subsections.Prepend(section))
            .SelectMany(section => section.Blocks)
            .OfType<ChartBlock>()
            .SelectMany(figures => figures.Items);
}

internal sealed record Tile(string Label, string Value, string Note);

/// <summary>A section with nothing in it is left out.</summary>
internal sealed record Section(string Title, IReadOnlyList<Block> Blocks)
{
    /// <summary>A subsection has no subsections of its own.</summary>
    public IReadOnlyList<Section> Subsections { get; init; } = [];

    /// <summary>A brand's text on the same topic is put into this section.</summary>
    public Topic? Topic { get; init; }

    public static Section On(Topic topic, IReadOnlyList<Block> blocks, params Section[] subsections) =>
        new(Topics.TitleOf(topic), blocks) { Topic = topic, Subsections = subsections };
}
