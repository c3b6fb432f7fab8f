using DocumentFormat.OpenXml;
using DocumentFormat.OpenXml.Wordprocessing;

namespace Harness.Reporting.Writers.Word;

/// <param name="width">The width of the text on a page, in twips.</param>
internal sealed class WordTables(int width)
{
    public const int CellPadding = 100;

    /// <summary>A table of up to this many rows is kept on one page.</summary>
    private const int MostKeptTogether = 9;

    /// <summary>The width of an average letter in a table, in twips.</summary>
    private const int LetterWidth = 102;

    private const int LongestWholeWord = 26;

    /// <summary>Word joins two tables that touch.</summary>
    public static Paragraph Gap() => WordText.Paragraph(WordStyles.Cell, "");

    public IEnumerable<OpenXmlElement> Of(Pages.Table source)
    {
        if (source.Rows.Count == 0)
            yield break;
        if (source.Caption != "")
            yield return WordText.Paragraph(WordStyles.Caption, source.Caption);

        var widths = ColumnWidths(source);
        var table = Begin(widths, WordStyles.Table);
        if (source.Head.Count > 0)
        {
            var head = Row(source, source.Head, widths, WordStyles.HeadCell, keepsWithNext: true);
            head.TableRowProperties!.Append(new TableHeader());
            table.Append(head);
        }

        for (var i = 0; i < source.Rows.Count; i++)
        {
            var isLast = i == source.Rows.Count - 1;
            var style = isLast && source.HasTotal ? WordStyles.HeadCell : WordStyles.Cell;
            var keepsWithNext = !isLast && source.Rows.Count <= MostKeptTogether;
            table.Append(Row(source, source.Rows[i], widths, style, keepsWithNext));
        }
        yield return table;
        yield return Gap();
    }

    /// <summary>Columns of one width, without lines.</summary>
    public Table SideBySide(IReadOnlyList<Paragraph[]> columns)
    {
        var each = width / columns.Count;
        var table = Begin([.. columns.Select(_ => each)], WordStyles.PlainTable);
        table.Append(WholeRow(columns.Select(content => Cell(each, content))));
        return table;
    }

    private Table Begin(List<int> widths, string style) =>
        new(
            new TableProperties
            {
                TableStyle = new TableStyle { Val = style },
                TableWidth = new TableWidth { Type = TableWidthUnitValues.Dxa, Width = $"{width}" },
                TableLayout = new TableLayout { Type = TableLayoutValues.Fixed },
            },
            new TableGrid(widths.Select(each => new GridColumn { Width = $"{each}" }))
        );

    private static TableRow Row(
        Pages.Table source,
        IReadOnlyList<string> texts,
        List<int> widths,
        string style,
        bool keepsWithNext
    )
    {
        TableCell CellOf(string text, int column)
        {
            var paragraph = WordText.Paragraph(style, text);
            if (keepsWithNext)
                paragraph.ParagraphProperties!.KeepNext = new KeepNext();
            if (column >= source.TextColumns)
                paragraph.ParagraphProperties!.Justification = new Justification { Val = JustificationValues.Right };
            return Cell(widths[column], [paragraph]);
        }

        return WholeRow(texts.Select(CellOf));
    }

    private static TableRow WholeRow(IEnumerable<TableCell> cells) =>
        new(cells) { TableRowProperties = new TableRowProperties(new CantSplit()) };

    private static TableCell Cell(int cellWidth, Paragraph[] content) =>
        new(content)
        {
            TableCellProperties = new TableCellProperties(
                new TableCellWidth { Type = TableWidthUnitValues.Dxa, Width = $"{cellWidth}" }
            ),
        };

    /// <summary>
    /// Each column gets room for its longest word or figure. The rest goes to those whose lines would wrap.
    /// </summary>
    private List<int> ColumnWidths(Pages.Table source)
    {
        var least = new List<int>();
        var wanted = new List<int>();
        for (var column = 0; column < source.Rows[0].Length; column++)
        {
            var head = source.Head.ElementAtOrDefault(column) ?? "";
            var lines = source.Rows.SelectMany(row => row[column].Split('\n')).ToList();
            var unbroken = column < source.TextColumns ? lines.SelectMany(line => line.Split(' ')) : lines;
            var longestWord = unbroken.Concat(head.Split(' ')).Max(word => word.Length);
            least.Add(CellPadding + (LetterWidth * (1 + Math.Min(longestWord, LongestWholeWord))));
            wanted.Add(CellPadding + (LetterWidth * (1 + lines.Append(head).Max(line => line.Length))));
        }

        if (wanted.Sum() <= width)
            return Stretched(wanted);
        if (least.Sum() >= width)
            return Stretched(least);
        var share = (double)(width - least.Sum()) / (wanted.Sum() - least.Sum());
        return [.. least.Zip(wanted, (low, high) => low + (int)(share * (high - low)))];
    }

    private List<int> Stretched(List<int> widths) =>
        widths.ConvertAll(each => (int)((long)each * width / widths.Sum()));
}
