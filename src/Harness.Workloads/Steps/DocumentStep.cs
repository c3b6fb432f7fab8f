using System.Text;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Steps;

/// <summary>Generates the same Word document, workbook, PDF or text on every machine.</summary>
internal sealed class DocumentStep(WriteDocument document, SessionFolder folder) : IStep
{
    private const int ParagraphsOnAPage = 8;
    private const int RowsOnAPage = 50;

    public void Run(CancellationToken cancel)
    {
        using var file = folder.Create(document.File);
        var paragraphs = Enumerable.Range(0, ParagraphsOnAPage * document.Pages).Select(FixedText.Paragraph);
        switch (Path.GetExtension(document.File).ToLowerInvariant())
        {
            case ".docx":
                OfficeDocuments.WriteDocx(file, paragraphs);
                break;
            case ".xlsx":
                OfficeDocuments.WriteXlsx(file, RowsOnAPage * document.Pages);
                break;
            case ".pdf":
                file.Write(PdfText.Generate(document.Pages));
                break;
            default:
                file.Write(Encoding.UTF8.GetBytes(string.Join("\r\n\r\n", paragraphs)));
                break;
        }
    }
}
