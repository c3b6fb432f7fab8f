using System.IO.Compression;
using System.Text;

namespace Harness.Workloads.Steps;

/// <summary>
/// Writes the smallest Word document and workbook that Office opens. The agent may load no library for it.
/// </summary>
internal static class OfficeDocuments
{
    private const string Schemas = "http://schemas.openxmlformats.org";
    private const string Relationships = $"{Schemas}/officeDocument/2006/relationships";
    private const string Spreadsheet = $"{Schemas}/spreadsheetml/2006/main";
    private const string ContentTypePrefix = "application/vnd.openxmlformats-officedocument";
    private const string ValueColumns = "ABCDEF";

    public static void WriteDocx(Stream file, IEnumerable<string> paragraphs)
    {
        var body = string.Concat(paragraphs.Select(text => $"<p><r><t>{text}</t></r></p>"));
        var document = $"<document xmlns='{Schemas}/wordprocessingml/2006/main'><body>{body}</body></document>";
        Pack(file, new Part("word/document.xml", "wordprocessingml.document.main", document));
    }

    public static void WriteXlsx(Stream file, int rows)
    {
        const string Workbook =
            $"<workbook xmlns='{Spreadsheet}' xmlns:r='{Relationships}'>"
            + "<sheets><sheet name='Figures' sheetId='1' r:id='r1'/></sheets></workbook>";
        var data = string.Concat(Enumerable.Range(1, rows).Select(Row));
        var sheet = $"<worksheet xmlns='{Spreadsheet}'><sheetData>{data}</sheetData></worksheet>";

        Pack(
            file,
            new Part("xl/workbook.xml", "spreadsheetml.sheet.main", Workbook),
            new Part("xl/sheet1.xml", "spreadsheetml.worksheet", sheet)
        );
    }

    /// <summary>Each row depends on the first, so a change there recalculates them all.</summary>
    private static string Row(int row)
    {
        var values = string.Concat(ValueColumns.Select(column => ValueCell(column, row)));
        var sum = $"<c r='G{row}'><f>SUM(A{row}:F{row})*$A$1</f></c>";
        var average = $"<c r='H{row}'><f>AVERAGE(G$1:G{row})</f></c>";
        return $"<row r='{row}'>{values}{sum}{average}</row>";
    }

    private static string ValueCell(char column, int row)
    {
        // Any number below 1000 will do, if it is the same on every machine.
        var value = row * column * 7919L % 1000;
        return $"<c r='{column}{row}'><v>{value}</v></c>";
    }

    private static string Link(string kind, string target) =>
        $"<Relationships xmlns='{Schemas}/package/2006/relationships'>"
        + $"<Relationship Id='r1' Type='{Relationships}/{kind}' Target='/{target}'/></Relationships>";

    private static string ContentTypes(Part[] parts)
    {
        var overrides = parts.Select(part =>
            $"<Override PartName='/{part.Name}' ContentType='{ContentTypePrefix}.{part.Type}+xml'/>"
        );
        return $"<Types xmlns='{Schemas}/package/2006/content-types'>"
            + "<Default Extension='rels' ContentType='application/vnd.openxmlformats-package.relationships+xml'/>"
            + string.Concat(overrides)
            + "</Types>";
    }

    /// <param name="parts">The main part, and for a workbook its sheet.</param>
    private static void Pack(Stream file, params Part[] parts)
    {
        using var zip = new ZipArchive(file, ZipArchiveMode.Create);
        void Add(string name, string xml)
        {
            using var entry = zip.CreateEntry(name).Open();
            entry.Write(Encoding.UTF8.GetBytes($"<?xml version=\"1.0\" encoding=\"UTF-8\"?>{xml}"));
        }

        Add("[Content_Types].xml", ContentTypes(parts));
        Add("_rels/.rels", Link("officeDocument", parts[0].Name));
        if (parts.Length > 1)
            Add("xl/_rels/workbook.xml.rels", Link("worksheet", parts[1].Name));

        foreach (var part in parts)
            Add(part.Name, part.Xml);
    }

    /// <summary>One file inside the zip.</summary>
    private sealed record Part(string Name, string Type, string Xml);
}
