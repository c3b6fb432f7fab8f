using System.Diagnostics;
using DocumentFormat.OpenXml.Wordprocessing;
using Harness.Analysis.Branding;

namespace Harness.Reporting.Writers.Word;

/// <summary>The paper, its margins and its foot. Lengths are in twips, of which an inch has 1,440.</summary>
internal sealed record WordPage(int Width, int Height)
{
    private const int Margin = 1020;

    public int TextWidth => Width - (2 * Margin);

    public static WordPage Of(Paper paper) =>
        paper switch
        {
            Paper.A4 => new(11_906, 16_838),
            Paper.Letter => new(12_240, 15_840),
            _ => throw new UnreachableException($"{paper} has no size."),
        };

    public SectionProperties Section(string footerId) =>
        new(
            new FooterReference { Type = HeaderFooterValues.Default, Id = footerId },
            new PageSize { Width = (uint)Width, Height = (uint)Height },
            new PageMargin
            {
                Top = Margin,
                Bottom = Margin,
                Left = Margin,
                Right = Margin,
                Header = Margin / 2,
                Footer = Margin / 2,
                Gutter = 0,
            }
        );

    public Paragraph FooterLine(string text)
    {
        var line = WordText.Paragraph(
            WordStyles.Footer,
            [
                WordText.Run(text),
                new Run(new TabChar()),
                WordText.Run("Page "),
                .. WordText.Field("PAGE"),
                WordText.Run(" of "),
                .. WordText.Field("NUMPAGES"),
            ]
        );
        line.ParagraphProperties!.Tabs = TabAtRight(TabStopLeaderCharValues.None);
        return line;
    }

    public Tabs TabAtRight(TabStopLeaderCharValues leader) =>
        new(
            new TabStop
            {
                Val = TabStopValues.Right,
                Leader = leader,
                Position = TextWidth,
            }
        );
}
