using System.IO.Compression;
using System.Text;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Steps;

/// <summary>Generates the same Word document, workbook, PDF or text on every machine.</summary>
internal sealed class DocumentStep(WriteDocument document, SessionFolder folder) : IStep
{
    private const string Schemas = "http://schemas.openxmlformats.org",
        Types = "application/vnd.openxmlformats-officedocument";
    private const int LinesOnAPage = 8;
    private const int RowsOnAPage = 50;

    public void Run(CancellationToken cancel)
    {
        using var file = folder.Create(document.File);
        var paragraphs = Enumerable.Range(0, LinesOnAPage * document.Pages).Select(FixedText.Paragraph);
        switch (Path.GetExtension(document.File).ToLowerInvariant())
        {
            case ".docx":
                Pack(
                    file,
                    (
                        "word/document.xml",
                        "wordprocessingml.document.main",
                        $"<document xmlns='{Schemas}/wordprocessingml/2006/main'><body>{string.Concat(paragraphs.Select(text => $"<p><r><t>{text}</t></r></p>"))}</body></document>"
                    )
                );
                break;
            case ".xlsx":
                Pack(
                    file,
                    (
                        "xl/workbook.xml",
                        "spreadsheetml.sheet.main",
                        $"<workbook xmlns='{Schemas}/spreadsheetml/2006/main' xmlns:r='{Schemas}/officeDocument/2006/relationships'><sheets><sheet name='Figures' sheetId='1' r:id='r1'/></sheets></workbook>"
                    ),
                    (
                        "xl/sheet1.xml",
                        "spreadsheetml.worksheet",
                        $"<worksheet xmlns='{Schemas}/spreadsheetml/2006/main'><sheetData>{string.Concat(Enumerable.Range(1, RowsOnAPage * document.Pages).Select(Row))}</sheetData></worksheet>"
                    )
                );
                break;
            case ".pdf":
                file.Write(PdfText.Generate(document.Pages));
                break;
            default:
                file.Write(Encoding.UTF8.GetBytes(string.Join("\r\n\r\n", paragraphs)));
                break;
        }
    }

    /// <summary>Each row depends on the first, so a change there recalculates them all.</summary>
    private static string Row(int row) =>
        $"<row r='{row}'>{string.Concat("ABCDEF".Select(column => $"<c r='{column}{row}'><v>{row * column * 7919L % 1000}</v></c>"))}<c r='G{row}'><f>SUM(A{row}:F{row})*$A$1</f></c><c r='H{row}'><f>AVERAGE(G$1:G{row})</f></c></row>";

    private static string Link(string kind, string target) =>
        $"<Relationships xmlns='{Schemas}/package/2006/relationships'><Relationship Id='r1' Type='{Schemas}/officeDocument/2006/relationships/{kind}' Target='/{target}'/></Relationships>";

    /// <param name="parts">The main one, and for a workbook its sheet.</param>
    private static void Pack(Stream file, params (string Name, string Type, string Xml)[] parts)
    {
        using var zip = new ZipArchive(file, ZipArchiveMode.Create);
        void Add(string name, string xml)
        {
            using var entry = zip.CreateEntry(name).Open();
            entry.Write(Encoding.UTF8.GetBytes($"<?xml version=\"1.0\" encoding=\"UTF-8\"?>{xml}"));
        }

        Add(
            "[Content_Types].xml",
            $"<Types xmlns='{Schemas}/package/2006/content-types'><Default Extension='rels' ContentType='application/vnd.openxmlformats-package.relationships+xml'/>"
                + $"{string.Concat(parts.Select(part => $"<Override PartName='/{part.Name}' ContentType='{Types}.{part.Type}+xml'/>"))}</Types>"
        );
        Add("_rels/.rels", Link("officeDocument", parts[0].Name));
        if (parts.Length > 1)
            Add("xl/_rels/workbook.xml.rels", Link("worksheet", parts[1].Name));
        Array.ForEach(parts, part => Add(part.Name, part.Xml));
    }
}
