using System.Diagnostics;
using DocumentFormat.OpenXml;
using DocumentFormat.OpenXml.Packaging;
using DocumentFormat.OpenXml.Wordprocessing;
using Harness.Reporting.Charts;
using Harness.Reporting.Pages;
using Paragraph = DocumentFormat.OpenXml.Wordprocessing.Paragraph;

namespace Harness.Reporting.Writers.Word;

/// <summary>A Word file that is made of styles, so that its reader can restyle it and go on writing.</summary>
internal sealed class WordWriter
{
    private readonly Layout _layout;
    private readonly WordPage _paper;
    private readonly WordPictures _pictures;
    private readonly WordTables _tables;
    private int _bookmarks;

    private WordWriter(Layout layout, MainDocumentPart main)
    {
        _layout = layout;
        _paper = WordPage.Of(layout.Theme.Brand.Paper);
        _pictures = new WordPictures(main);
        _tables = new WordTables(_paper.TextWidth);
    }

    public static byte[] Write(Layout layout)
    {
        using var bytes = new MemoryStream();
        using (var file = WordprocessingDocument.Create(bytes, WordprocessingDocumentType.Document))
        {
            file.PackageProperties.Title = XmlText.Storable(layout.FullTitle);
            file.PackageProperties.Creator = XmlText.Storable(layout.Theme.Brand.Author ?? "vdi-harness");
            var main = file.AddMainDocumentPart();
            main.AddNewPart<StyleDefinitionsPart>().Styles = WordStyles.Of(layout.Theme);
            main.AddNewPart<NumberingDefinitionsPart>().Numbering = WordStyles.Bullets();
            main.AddNewPart<DocumentSettingsPart>().Settings = Settings();
            new WordWriter(layout, main).Fill(main);
        }
        return bytes.ToArray();
    }

    /// <summary>
    /// Only Word knows where its pages break, so it is asked to number the contents when it opens the file.
    /// </summary>
    private static Settings Settings()
    {
        var modern = new CompatibilitySetting
        {
            Name = CompatSettingNameValues.CompatibilityMode,
            Uri = "http://schemas.microsoft.com/office/word",
            Val = "15",
        };
        return new Settings(new UpdateFieldsOnOpen { Val = true }, new Compatibility(modern));
    }

    private void Fill(MainDocumentPart main)
    {
        var footer = main.AddNewPart<FooterPart>();
        footer.Footer = new Footer(_paper.FooterLine(_layout.Footer));

        var body = new Body(Cover());
        body.Append(_layout.Blocks.SelectMany(Write));
        body.Append(_paper.Section(main.GetIdOfPart(footer)));
        main.Document = new Document(body);
    }

    private IEnumerable<OpenXmlElement> Cover()
    {
        if (_layout.Theme.Logo is { } logo)
            yield return WordText.Paragraph(WordStyles.Normal, _pictures.Of(logo));
        yield return WordText.Paragraph(WordStyles.Label, _layout.Page.Kind);
        yield return WordText.Paragraph(WordStyles.Title, _layout.Title);
        yield return WordText.Paragraph(WordStyles.Subtitle, _layout.Page.Subtitle);
        foreach (var credit in _layout.Theme.Credits)
            yield return WordText.Paragraph(WordStyles.Normal, credit);
        if (_layout.Page.Simulated)
            yield return WordText.Paragraph(WordStyles.Doubtful, _layout.Page.SimulatedNotice);
    }

    private IEnumerable<OpenXmlElement> Write(Block block) =>
        block switch
        {
            Contents => WordContents.Of(_layout.Headings, _paper),
            Heading heading => [Write(heading)],
            Headline => AnswerAndTiles(),
            Pages.Paragraph paragraph =>
            [
                WordText.Paragraph(WordStyles.Normal, paragraph.Text.ReplaceLineEndings(" ")),
            ],
            Bullets bullets => bullets.Items.Select(item => WordText.Paragraph(WordStyles.Bullet, item)),
            CommandLine command => [WordText.Paragraph(WordStyles.Command, command.Text)],
            FindingList findings => findings.Items.Select(Write),
            Pages.Table table => _tables.Of(table),
            ChartBlock figures => Write(figures),
            _ => throw new UnreachableException($"A Word file cannot show a {block.Kind}."),
        };

    private Paragraph Write(Heading heading)
    {
        _bookmarks++;
        var id = $"{_bookmarks}";
        var paragraph = WordText.Paragraph(
            WordStyles.Heading(heading.Level),
            new BookmarkStart { Id = id, Name = WordContents.BookmarkOf(heading) },
            WordText.Run(heading.Title),
            new BookmarkEnd { Id = id }
        );
        if (heading.StartsPage)
            paragraph.ParagraphProperties!.PageBreakBefore = new PageBreakBefore();
        return paragraph;
    }

    private IEnumerable<OpenXmlElement> AnswerAndTiles()
    {
        var page = _layout.Page;
        yield return WordText.Paragraph(page.Doubtful ? WordStyles.Doubtful : WordStyles.Answer, page.Answer);
        if (page.Tiles.Count == 0)
            yield break;
        var tiles = page.Tiles.Select(tile =>
            new[]
            {
                WordText.Paragraph(WordStyles.Note, tile.Label),
                WordText.Paragraph(WordStyles.KeyFigure, tile.Value),
                WordText.Paragraph(WordStyles.Note, tile.Note),
            }
        );
        yield return _tables.SideBySide([.. tiles]);
        yield return WordTables.Gap();
    }

    private static Paragraph Write(ShownFinding finding)
    {
        var name = WordText.Run($"{finding.Severity} {finding.Id}: ");
        name.RunProperties = new RunProperties(new Bold());
        var remedy = WordText.Run(finding.Remedy);
        remedy.RunProperties = new RunProperties(new Italic());
        return WordText.Paragraph(WordStyles.Bullet, name, WordText.Run($"{finding.Message} "), remedy);
    }

    private IEnumerable<OpenXmlElement> Write(ChartBlock figures)
    {
        var remaining = new Queue<Chart>(figures.Items);
        while (remaining.TryDequeue(out var chart))
        {
            if (chart.Wide)
            {
                foreach (var paragraph in Write(chart, figures.Under))
                    yield return paragraph;
                continue;
            }

            var hasNeighbour = remaining.TryPeek(out var next) && !next.Wide;
            var right = hasNeighbour ? Write(remaining.Dequeue(), figures.Under) : [new Paragraph()];
            yield return _tables.SideBySide([Write(chart, figures.Under), right]);
            yield return WordTables.Gap();
        }
    }

    private Paragraph[] Write(Chart chart, string heading)
    {
        var width = chart.Wide ? _paper.TextWidth : (_paper.TextWidth / 2) - WordTables.CellPadding;
        var picture = WordText.Paragraph(WordStyles.Normal, _pictures.Of(chart, width));
        picture.ParagraphProperties!.KeepNext = new KeepNext { Val = chart.Caption != "" };
        Paragraph?[] paragraphs =
        [
            chart.Title == heading ? null : WordText.Paragraph(WordStyles.Caption, chart.Title),
            picture,
            chart.Caption == "" ? null : WordText.Paragraph(WordStyles.Note, chart.Caption),
        ];
        return [.. paragraphs.OfType<Paragraph>()];
    }
}
