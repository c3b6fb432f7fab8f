using DocumentFormat.OpenXml;
using DocumentFormat.OpenXml.Wordprocessing;

namespace Harness.Reporting.Writers.Word;

internal static class WordText
{
    public static Paragraph Paragraph(string style, string text) => Paragraph(style, Run(text));

    public static Paragraph Paragraph(string style, params OpenXmlElement[] content) =>
        new(content) { ParagraphProperties = new ParagraphProperties(new ParagraphStyleId { Val = style }) };

    public static Run Run(string text)
    {
        var run = new Run();
        foreach (var line in XmlText.Storable(text).Split('\n'))
        {
            if (run.HasChildren)
                run.Append(new Break());
            run.Append(new Text(line) { Space = SpaceProcessingModeValues.Preserve });
        }
        return run;
    }

    /// <summary>A field that the reader's program works out, such as the number of a page.</summary>
    public static Run[] Field(string code) => [.. FieldStart(code), FieldEnd()];

    /// <summary>What follows, up to <see cref="FieldEnd"/>, is shown until the field is updated.</summary>
    public static Run[] FieldStart(string code) =>
        [
            new(new FieldChar { FieldCharType = FieldCharValues.Begin }),
            new(new FieldCode($" {code} ") { Space = SpaceProcessingModeValues.Preserve }),
            new(new FieldChar { FieldCharType = FieldCharValues.Separate }),
        ];

    public static Run FieldEnd() => new(new FieldChar { FieldCharType = FieldCharValues.End });
}
