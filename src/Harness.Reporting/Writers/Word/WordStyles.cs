using DocumentFormat.OpenXml.Wordprocessing;

namespace Harness.Reporting.Writers.Word;

/// <summary>Word's own styles have their own names, so that its navigation pane and its contents find them.</summary>
internal static class WordStyles
{
    public const string Normal = "Normal";
    public const string Title = "Title";
    public const string Subtitle = "Subtitle";
    public const string Caption = "Caption";
    public const string Footer = "Footer";
    public const string Bullet = "ListBullet";
    public const string Label = "Label";
    public const string Answer = "Answer";
    public const string Doubtful = "DoubtfulAnswer";
    public const string KeyFigure = "KeyFigure";
    public const string Note = "Note";
    public const string Command = "Command";
    public const string Cell = "TableText";
    public const string HeadCell = "TableHead";
    public const string Table = "ReportTable";
    public const string PlainTable = "LayoutTable";

    private const int BulletList = 1;
    private const string Soft = "5b6472";
    private const string Line = "dfe3e8";
    private const string Panel = "f2f5f9";
    private const string Amber = "a85705";
    private const string AmberPanel = "fdf4e7";

    public static string Heading(int level) => $"Heading{level}";

    public static string Contents(int level) => $"TOC{level}";

    public static Styles Of(Theme theme)
    {
        var normal = Paragraphs(Normal, "Normal", Font(10), Spacing(0, 6));
        normal.Default = true;
        normal.BasedOn = null;
        normal.StyleRunProperties!.RunFonts = Typeface("Calibri");

        var section = HeadingStyle(level: 1, points: 16, theme);
        var rule = new BottomBorder
        {
            Val = BorderValues.Single,
            Size = 8,
            Color = theme.AccentColor,
        };
        section.StyleParagraphProperties!.ParagraphBorders = new ParagraphBorders(rule);

        var bullet = Paragraphs(Bullet, "List Bullet", Font(10), Spacing(0, 3));
        bullet.StyleParagraphProperties!.NumberingProperties = new(new NumberingId { Val = BulletList });

        var command = Paragraphs(Command, "Command", Font(8), Spacing(0, 6));
        command.StyleRunProperties!.RunFonts = Typeface("Courier New");
        command.StyleParagraphProperties!.Shading = Fill(Panel);

        var subsectionLine = Paragraphs(Contents(2), "toc 2", Font(10), Spacing(0, 0));
        subsectionLine.StyleParagraphProperties!.Indentation = new Indentation { Left = "240" };

        return new Styles(
            normal,
            Paragraphs(Title, "Title", Font(26, theme.TextColor, isBold: true), Spacing(0, 4)),
            Paragraphs(Subtitle, "Subtitle", Font(11, Soft), Spacing(0, 10)),
            Paragraphs(Label, "Label", Font(11, theme.TextColor, isBold: true), Spacing(24, 4)),
            section,
            HeadingStyle(level: 2, points: 12.5, theme),
            Paragraphs(Contents(1), "toc 1", Font(10, isBold: true), Spacing(3, 0)),
            subsectionLine,
            Paragraphs(Caption, "caption", Font(10, isBold: true), Spacing(6, 3, keepsWithNext: true)),
            Paragraphs(Footer, "footer", Font(8, Soft), Spacing(0, 0)),
            Paragraphs(Note, "Note", Font(8.5, Soft), Spacing(0, 3)),
            Paragraphs(KeyFigure, "Key Figure", Font(13, isBold: true), Spacing(0, 0)),
            Paragraphs(Cell, "Table Text", Font(9), Spacing(1.5, 1.5)),
            Paragraphs(HeadCell, "Table Head", Font(9, isBold: true), Spacing(1.5, 1.5)),
            Callout(Answer, "Answer", theme.AccentColor, Panel),
            Callout(Doubtful, "Doubtful Answer", Amber, AmberPanel),
            bullet,
            command,
            TableStyle(Table, "Report Table", hasLines: true),
            TableStyle(PlainTable, "Layout Table", hasLines: false)
        );
    }

    public static Numbering Bullets()
    {
        var level = new Level
        {
            LevelIndex = 0,
            NumberingFormat = new NumberingFormat { Val = NumberFormatValues.Bullet },
            LevelText = new LevelText { Val = "•" },
            PreviousParagraphProperties = new(new Indentation { Left = "280", Hanging = "280" }),
        };
        return new Numbering(
            new AbstractNum(level) { AbstractNumberId = BulletList },
            new NumberingInstance(new AbstractNumId { Val = BulletList }) { NumberID = BulletList }
        );
    }

    private static Style HeadingStyle(int level, double points, Theme theme)
    {
        var layout = Spacing(before: points, after: 5, keepsWithNext: true);
        layout.OutlineLevel = new OutlineLevel { Val = level - 1 };
        var style = Paragraphs(Heading(level), $"heading {level}", Font(points, theme.TextColor, isBold: true), layout);
        style.NextParagraphStyle = new NextParagraphStyle { Val = Normal };
        return style;
    }

    private static Style Callout(string id, string name, string barColor, string fill)
    {
        var layout = Spacing(8, 10);
        var bar = new LeftBorder
        {
            Val = BorderValues.Single,
            Size = 24,
            Space = 6,
            Color = barColor,
        };
        layout.ParagraphBorders = new ParagraphBorders(bar);
        layout.Shading = Fill(fill);
        layout.Indentation = new Indentation { Left = "180" };
        return Paragraphs(id, name, Font(12), layout);
    }

    private static Style TableStyle(string id, string name, bool hasLines)
    {
        var properties = new StyleTableProperties
        {
            TableCellMarginDefault = new TableCellMarginDefault(
                new TableCellLeftMargin { Width = 0, Type = TableWidthValues.Dxa },
                new TableCellRightMargin { Width = WordTables.CellPadding, Type = TableWidthValues.Dxa }
            ),
        };
        if (hasLines)
            properties.TableBorders = new TableBorders(Thin(new BottomBorder()), Thin(new InsideHorizontalBorder()));
        return new Style
        {
            Type = StyleValues.Table,
            StyleId = id,
            StyleName = new StyleName { Val = name },
            StyleTableProperties = properties,
        };
    }

    private static BorderType Thin(BorderType border)
    {
        border.Val = BorderValues.Single;
        border.Size = 4;
        border.Color = Line;
        return border;
    }

    private static Style Paragraphs(string id, string name, StyleRunProperties font, StyleParagraphProperties layout) =>
        new()
        {
            Type = StyleValues.Paragraph,
            StyleId = id,
            StyleName = new StyleName { Val = name },
            BasedOn = new BasedOn { Val = Normal },
            PrimaryStyle = new PrimaryStyle(),
            StyleParagraphProperties = layout,
            StyleRunProperties = font,
        };

    private static StyleRunProperties Font(double points, string? color = null, bool isBold = false) =>
        new()
        {
            Bold = isBold ? new Bold() : null,
            Color = color is null ? null : new Color { Val = color },
            FontSize = new FontSize { Val = $"{2 * points}" },
        };

    /// <summary>
    /// The space is given in points. Word counts it in twentieths of a point, and a font's size in halves.
    /// </summary>
    private static StyleParagraphProperties Spacing(double before, double after, bool keepsWithNext = false) =>
        new()
        {
            KeepNext = keepsWithNext ? new KeepNext() : null,
            SpacingBetweenLines = new SpacingBetweenLines { Before = $"{20 * before}", After = $"{20 * after}" },
        };

    private static RunFonts Typeface(string name) => new() { Ascii = name, HighAnsi = name };

    private static Shading Fill(string color) => new() { Val = ShadingPatternValues.Clear, Fill = color };
}
