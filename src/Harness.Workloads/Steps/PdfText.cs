using System.Text;

namespace Harness.Workloads.Steps;

/// <summary>
/// Pages of generated text as a PDF. The agent may load no library for it, and this little of the format needs none.
/// </summary>
internal static class PdfText
{
    private const int ParagraphsOnAPage = 8;
    private const int LettersOnALine = 85;

    /// <summary>
    /// The catalogue, the list of pages and the font come first. Then each page is followed by its text.
    /// </summary>
    private const int FirstPageObject = 4;

    public static byte[] Generate(int pages)
    {
        var pageObjects = Enumerable.Range(0, pages).Select(page => FirstPageObject + (2 * page)).ToList();
        var references = string.Join(' ', pageObjects.Select(number => $"{number} 0 R"));
        List<string> objects =
        [
            "<< /Type /Catalog /Pages 2 0 R >>",
            $"<< /Type /Pages /Count {pages} /Kids [{references}] >>",
            "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        ];
        for (var page = 0; page < pages; page++)
        {
            var text = TextOf(page);
            var textObject = pageObjects[page] + 1;
            objects.Add(
                $"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {textObject} 0 R"
                    + " /Resources << /Font << /F1 3 0 R >> >> >>"
            );
            objects.Add($"<< /Length {text.Length} >>\nstream\n{text}\nendstream");
        }

        return Encoding.ASCII.GetBytes(Assemble(objects));
    }

    /// <summary>The text is only letters, spaces and dots, so nothing in it needs escaping.</summary>
    private static string TextOf(int page)
    {
        // In PDF's operators: a heading of 18 points near the top, and then lines of 11 points, 15 points apart.
        var text = new StringBuilder($"BT /F1 18 Tf 15 TL 60 780 Td (Page {page + 1}) Tj /F1 11 Tf T*");
        var paragraphs = Enumerable.Range(page * ParagraphsOnAPage, ParagraphsOnAPage).Select(FixedText.Paragraph);
        foreach (var paragraph in paragraphs)
        {
            foreach (var line in paragraph.Chunk(LettersOnALine))
                text.Append($" T* ({new string(line)}) Tj");

            text.Append(" T*");
        }

        return text.Append(" ET").ToString();
    }

    private static string Assemble(List<string> objects)
    {
        var file = new StringBuilder("%PDF-1.4\n");
        var index = new StringBuilder($"xref\n0 {objects.Count + 1}\n0000000000 65535 f \n");
        for (var i = 0; i < objects.Count; i++)
        {
            index.Append($"{file.Length:D10} 00000 n \n");
            file.Append($"{i + 1} 0 obj\n{objects[i]}\nendobj\n");
        }

        return $"{file}{index}trailer\n<< /Size {objects.Count + 1} /Root 1 0 R >>\nstartxref\n{file.Length}\n%%EOF\n";
    }
}
