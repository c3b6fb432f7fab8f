using DocumentFormat.OpenXml;
using DocumentFormat.OpenXml.Wordprocessing;

namespace Harness.Reporting.Writers.Word;

/// <summary>A table of contents that Word can update, filled in so that it shows before that too.</summary>
internal static class WordContents
{
    /// <summary>Word hides a bookmark whose name starts with an underscore.</summary>
    public static string BookmarkOf(Heading heading) => $"_Toc_{heading.Id}";

    public static IEnumerable<OpenXmlElement> Of(IReadOnlyList<Heading> headings, WordPage paper)
    {
        var lines = headings.Select(heading => Line(heading, paper)).ToList();
        var firstLink = lines[0].GetFirstChild<Hyperlink>();
        foreach (var run in WordText.FieldStart(@"TOC \o ""1-2"" \h \z \u"))
            lines[0].InsertBefore(run, firstLink);
        // It is part of the field's result, so it goes with the first update.
        var advice = WordText.Run("Update this table for its page numbers: F9 in Word, Tools > Update in LibreOffice.");
        lines.Add(WordText.Paragraph(WordStyles.Note, advice, WordText.FieldEnd()));
        return lines.Prepend(WordText.Paragraph(WordStyles.Label, "Contents"));
    }

    private static Paragraph Line(Heading heading, WordPage paper)
    {
        var bookmark = BookmarkOf(heading);
        var link = new Hyperlink(WordText.Run(heading.Title), new Run(new TabChar())) { Anchor = bookmark };
        link.Append(WordText.Field($@"PAGEREF {bookmark} \h"));
        var line = WordText.Paragraph(WordStyles.Contents(heading.Level), link);
        line.ParagraphProperties!.Tabs = paper.TabAtRight(TabStopLeaderCharValues.Dot);
        return line;
    }
}
