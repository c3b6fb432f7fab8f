using System.ComponentModel;
using Harness.Protocol.Settings;

namespace Harness.Analysis.Branding;

public enum Paper
{
    A4,
    Letter,
}

/// <summary>The sections of a user-density report, in their order.</summary>
public enum Topic
{
    Summary,
    Requirements,
    Tested,
    Method,
    Results,
    Design,
    Failures,
    Cost,
    Sensitivity,
    Risks,
    Evidence,
}

/// <summary>What an architect adds to a report. It changes no figure.</summary>
public sealed record Brand
{
    [Description("The report's title, in place of the name of the farm or the experiment.")]
    public string? Title { get; init; }

    [Description("Who the report is for.")]
    public string? Customer { get; init; }

    [Description("Who wrote it.")]
    public string? Author { get; init; }

    [Description("The author's company.")]
    public string? Company { get; init; }

    [Description("A PNG or JPEG file."), LocalPath]
    public string? Logo { get; init; }

    [Description("The colours, each such as '#0b62a4'.")]
    public BrandColors Colors { get; init; } = new();

    [Description("A line for the foot of each page.")]
    public string? Footer { get; init; }

    [Description("The size of a page in PDF and Word.")]
    public Paper Paper { get; init; }

    [Description("Your own text for the start of a section, by the section's key.")]
    public IReadOnlyDictionary<string, string> Text { get; init; } = new Dictionary<string, string>();

    public string? TextOn(Topic topic) =>
        Text.FirstOrDefault(each => each.Key.Equals(Say.Word(topic), StringComparison.OrdinalIgnoreCase)).Value;
}

public sealed record BrandColors
{
    [Description("The colour of the title and the headings.")]
    public string? Primary { get; init; }

    [Description("The colour of lines, and of the bar beside the answer. The default is the primary colour.")]
    public string? Accent { get; init; }
}
