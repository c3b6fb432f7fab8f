using Harness.Analysis.Farms;
using Harness.Cli.Options;
using Harness.Protocol;
using Harness.Protocol.Files;
using Harness.Reporting;
using Harness.Web;

namespace Harness.Cli;

/// <summary>The file that <c>report</c> writes. Its ending chooses the format, and an unknown one gets HTML.</summary>
internal sealed class ReportFile
{
    private const string Pdf = ".pdf";
    private const string Word = ".docx";
    private const string Workbook = ".xlsx";

    /// <summary>HTML under one of these endings would look like a broken document to whoever is handed it.</summary>
    private static readonly string[] Unwritable =
    [
        ".doc",
        ".docm",
        ".dot",
        ".dotx",
        ".odt",
        ".rtf",
        ".ppt",
        ".pptx",
        ".odp",
        ".xls",
        ".xlsm",
        ".ods",
        ".xps",
    ];

    private readonly string _ending;

    /// <exception cref="BadInputException">It has such an ending, or is another kind of file that exists.</exception>
    public ReportFile(string path)
    {
        Path = path;
        _ending = System.IO.Path.GetExtension(path).ToLowerInvariant();
        if (Unwritable.Contains(_ending))
            throw new BadInputException(
                $"A {_ending} file cannot be written. Give --out a .html, .pdf, .docx or .xlsx file."
            );
        SharedOptions.RequireReplaceable(path, ".html", ".htm", Pdf, Word, Workbook);
    }

    public string Path { get; }

    public bool IsWorkbook => _ending == Workbook;

    /// <param name="browser">The program that prints a PDF; null for the installed one.</param>
    public async Task WriteAsync(Report report, string? browser)
    {
        var content = _ending switch
        {
            Pdf => FileContent.Of(Path, await PrintAsync(report, browser)),
            Word => FileContent.Of(Path, report.Word()),
            _ => FileContent.Of(Path, report.Html(System.IO.Path.GetDirectoryName(Path) ?? "")),
        };
        WholeFile.WriteAll([content]);
    }

    public void WriteWorkbook(FarmDesign? farm, IEnumerable<string> inputs)
    {
        if (farm is null)
        {
            throw new BadInputException(
                "A report's workbook holds a sizing, so it needs --farm, or runs with a capacity and --users. "
                    + "For raw data, use `export --format xlsx`."
            );
        }
        SharedOptions.RefuseToReplaceInput([Path], inputs);
        Export.Empty.WriteWorkbook(Path, farm);
    }

    private static async Task<byte[]> PrintAsync(Report report, string? browser)
    {
        await using var printer = await PdfPrinter.StartAsync(browser);
        return await report.PdfAsync(printer.PrintAsync);
    }
}
