using Harness.Protocol;
using Harness.Reporting.Pages;
using UglyToad.PdfPig;
using UglyToad.PdfPig.Outline;

namespace Harness.Reporting.Writers;

/// <summary>
/// Has a browser print the page. A browser cannot put page numbers into the contents, so they are read from the
/// bookmarks of a first print.
/// </summary>
internal static class PdfWriter
{
    public static async Task<byte[]> WriteAsync(Layout layout, PrintPdf print)
    {
        var footer = Footer(layout);
        var draft = await print(HtmlWriter.ForPrint(layout), footer);
        var pages = new Queue<int>(PagesOfHeadings(draft));
        if (pages.Count != layout.Headings.Count)
        {
            throw new RunFailedException(
                $"The browser printed {pages.Count} bookmarks for {layout.Headings.Count} headings, so the contents "
                    + "would have wrong page numbers. Update the browser, or write a .docx file."
            );
        }

        Block Numbered(Block block) => block is Heading heading ? heading with { PageNumber = pages.Dequeue() } : block;
        return await print(HtmlWriter.ForPrint(layout with { Blocks = [.. layout.Blocks.Select(Numbered)] }), footer);
    }

    /// <summary>The first bookmark is the title's.</summary>
    private static List<int> PagesOfHeadings(byte[] pdf)
    {
        static IEnumerable<BookmarkNode> InOrder(BookmarkNode node) => node.Children.SelectMany(InOrder).Prepend(node);

        using var document = PdfDocument.Open(pdf);
        if (!document.TryGetBookmarks(out var bookmarks))
            return [];
        var all = bookmarks.Roots.SelectMany(InOrder).OfType<DocumentBookmarkNode>();
        return [.. all.Skip(1).Select(bookmark => bookmark.PageNumber)];
    }

    private static string Footer(Layout layout)
    {
        const string Style =
            "display: flex; gap: 5mm; width: 100%; margin: 0 16mm; font: 8pt Arial, sans-serif; color: #5b6472";
        return $"""
            <div style="{Style}">
              <span style="flex: 1">{HtmlWriter.Encoder.Encode(layout.Footer)}</span>
              <span>Page <span class="pageNumber"></span> of <span class="totalPages"></span></span>
            </div>
            """;
    }
}
