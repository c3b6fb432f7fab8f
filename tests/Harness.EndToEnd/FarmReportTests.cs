using System.Text.RegularExpressions;
using ClosedXML.Excel;
using DocumentFormat.OpenXml.Packaging;
using DocumentFormat.OpenXml.Spreadsheet;
using Harness.Analysis.Farms;
using Harness.Control.Studies;

namespace Harness.EndToEnd;

/// <summary>A farm from its runs to the files that a customer is handed, opened with LibreOffice and Poppler.</summary>
public sealed class FarmReportTests : ProductTest
{
    private static readonly string TwoSites = File.ReadAllText(Repository.PathOf("scenarios/farms/two-sites.yaml"));

    [Fact]
    public async Task Three_measured_personas_give_the_same_figures_in_every_format()
    {
        Needs("chromium", "soffice", "pdftotext");
        await RunScenario(Repository.PathOf("scenarios/personas.yaml")).ExitsWith(0, TimeSpan.FromMinutes(5));
        var shipped = File.ReadAllText(Repository.PathOf("scenarios/farms/measured.yaml"));
        var farm = Scratch.Write("farm.yaml", shipped.Replace("../../runs/personas", "run"));

        var json = (await Harness("size", "--farm", farm, "--json").ExitsWith(0)).Json;
        var terminal = (await Harness("size", "--farm", farm).ExitsWith(0)).Output;
        var texts = await WriteEveryFormat("--farm", farm, "--brand", Repository.PathOf("scenarios/farms/brand.yaml"));
        // LibreOffice would spend a minute on the raw data of these nine runs.
        await Harness("export", "--farm", farm, "--format", "xlsx", "--no-raw-data", "--out", Scratch["farm.xlsx"])
            .ExitsWith(0);

        Assert.Equal(["simulated"], json.At("personas").EnumerateArray().Select(each => each.Text("basis")).Distinct());
        Assert.Equal(json.Number("hosts"), json.Number("sites.0.hosts") + json.Number("sites.1.hosts"));
        string[] figures =
        [
            json.Text("answer"),
            $"{json.Number("sites.0.memory_gb"):#,0} GB",
            $"{json.Number("sites.1.cases.2.load"):0%}",
            .. json.At("bill").EnumerateArray().Select(line => $"{line.Number("total"):#,0}"),
            .. json.At("personas").EnumerateArray().Select(persona => persona.Text("density")),
        ];
        Assert.All(texts.Append(terminal), text => Assert.All(figures, figure => Assert.Contains(figure, text)));
        Assert.All(texts.Append(terminal), text => Assert.Contains("Simulated", text));

        using var workbook = await Recalculated(Scratch["farm.xlsx"]);
        workbook.AssertAgrees(Design(farm));
        Assert.Equal(json.Number("total_cost"), workbook.Table("summary", "With the inputs as they are now")[2][1]);
        await AssertContentsHaveTheRightPages(Scratch["report.pdf"]);
    }

    [Fact]
    public async Task The_workbook_follows_its_inputs_in_LibreOffice()
    {
        Needs("soffice");
        var file = Scratch["farm.xlsx"];
        await Harness("report", "--farm", Scratch.Write("farm.yaml", TwoSites), "--out", file).ExitsWith(0);
        using (var edited = new XLWorkbook(file))
        {
            edited.Cell("failover").Value = "site";
            edited.Cell("pools").Value = "separate";
            edited.Cell("failover_headroom").Value = 0.1;
            edited.Cell("years").Value = 5;
            edited.Worksheet("inputs").CellsUsed(cell => !cell.HasFormula && cell.Value.Equals(900)).Single().Value =
                1900;
            edited.Save();
        }

        using var workbook = await Recalculated(file);

        var changed = TwoSites
            .Replace("failover: none", "failover: site\nduring_failover: { headroom: 0.1 }")
            .Replace("pools: shared", "pools: separate")
            .Replace("years: 3", "years: 5")
            .Replace("task: 900", "task: 1900");
        var expected = Design(Scratch.Write("changed.yaml", changed));
        Assert.Equal(58, expected.Hosts);
        workbook.AssertAgrees(expected);
    }

    [Fact]
    public async Task Names_stay_text_and_hidden_names_stay_hidden_in_every_format()
    {
        Needs("chromium", "soffice", "pdftotext");
        var scenario =
            "target: { connector: model }\nmodel: { cores: 2, vms: 2, vcpus: 2 }\nramp: { sessions: 30, over: 40m }";
        await RunScenario(Scratch.Write("small.yaml", scenario)).ExitsWith(0);
        var farm = Scratch.Write(
            "farm.yaml",
            """
            personas: { '=1+1': { from: run } }
            sites: { '<b>': { users: { '=1+1': 100 } } }
            host_price: 10
            currency: '=2+2'
            items: [{ name: '@SUM(1)</w:t>', per: user, price: 1 }]
            """
        );
        var brand = Scratch.Write("brand.yaml", "footer: '<i>foot'\ntext: { summary: '<script>x' }");
        await Harness("report", "--farm", farm, "--out", Scratch["open.html"]).ExitsWith(0);
        Assert.Contains("simulated-vm01", File.ReadAllText(Scratch["open.html"]));

        var texts = await WriteEveryFormat("--farm", farm, "--brand", brand, "--hide-names");
        await Harness("export", "--farm", farm, "--format", "xlsx", "--hide-names", "--out", Scratch["farm.xlsx"])
            .ExitsWith(0);

        string[] names = ["=1+1", "<b>", "=2+2", "@SUM(1)</w:t>"];
        string[] own = [.. names, "<i>foot", "<script>x"];
        // A narrow column may break a name.
        Assert.All(texts, text => Assert.All(own, name => Assert.Contains(name, text.Replace(" ", ""))));
        using var workbook = await Recalculated(Scratch["farm.xlsx"]);
        var cells = workbook.Worksheets.SelectMany(sheet => sheet.CellsUsed()).Where(cell => !cell.HasFormula).ToList();
        Assert.All(names, name => Assert.Contains(cells, cell => cell.Value.Equals(name)));
        Assert.Equal("=1+1", workbook.Worksheet("results").Cell("A2").GetText());

        string[] whole =
        [
            .. texts,
            Regex.Replace(File.ReadAllText(Scratch["report.html"]), "base64,[^\"]+", ""),
            OfficeFiles.Unpacked(Scratch["report.docx"]),
            OfficeFiles.Unpacked(Scratch["farm.xlsx"]),
        ];
        string[] hidden = ["simulated-vm", "simulated-esxi", "user001", Scratch.Root];
        Assert.All(whole, text => Assert.All(hidden, name => Assert.DoesNotContain(name, text)));
    }

    [Theory]
    [InlineData("report.DOC", 2, "A .doc file cannot be written")]
    [InlineData("report.pptx", 2, "A .pptx file cannot be written")]
    [InlineData("report.pdf", 3, "Give the path of Edge, Chrome or Chromium with --browser, or write a .docx file")]
    public async Task A_document_that_cannot_be_written_is_refused(string name, int exitCode, string message)
    {
        var farm = Scratch.Write("farm.yaml", TwoSites);

        var refused = await Harness("report", "--farm", farm, "--out", Scratch[name], "--browser", "none")
            .ExitsWith(exitCode);

        Assert.Contains(message, refused.Errors);
        Assert.False(File.Exists(Scratch[name]));
    }

    private static FarmDesign Design(string file) => FarmFile.Design(file, [], new StudyOptions());

    private static async Task<string> TextOf(string pdf) =>
        Regex.Replace(await TestProcess.OutputOf("pdftotext", "-raw", pdf, "-"), @"\s+", " ");

    private static async Task AssertContentsHaveTheRightPages(string pdf)
    {
        var pages = (await TestProcess.OutputOf("pdftotext", "-layout", pdf, "-")).Split('\f');
        var entries = Regex.Matches(pages[0], @"(?m)^ *(\S.*?) {5,}(\d+)$");
        Assert.InRange(entries.Count, 15, 30);
        foreach (var entry in entries.Select(match => match.Groups))
        {
            var page = pages[int.Parse(entry[2].Value) - 1];
            Assert.Contains(entry[1].Value, page.Split('\n').Select(line => line.Trim()));
            Assert.Contains($"Page {entry[2].Value} of {pages.Length - 1}", page);
        }
    }

    /// <returns>The text that a reader sees in the page, the PDF and the Word file.</returns>
    private async Task<string[]> WriteEveryFormat(params string[] arguments)
    {
        foreach (var ending in new[] { "html", "pdf", "docx" })
            await Harness(["report", .. arguments, "--out", Scratch[$"report.{ending}"]]).ExitsWith(0);
        Assert.Empty(OfficeFiles.Faults(Scratch["report.docx"]));

        await using var browser = await ReaderBrowser.StartAsync();
        var page = await browser.OpenAsync(Scratch["report.html"]);
        return
        [
            await page.InnerTextAsync("body"),
            await TextOf(Scratch["report.pdf"]),
            await TextOf(await ConvertWithLibreOffice(Scratch["report.docx"], "pdf")),
        ];
    }

    /// <summary>The stored results go first, so that LibreOffice has to work each of them out.</summary>
    private async Task<XLWorkbook> Recalculated(string file)
    {
        using (var package = SpreadsheetDocument.Open(file, isEditable: true))
        {
            var cells = package.WorkbookPart!.WorksheetParts.SelectMany(part => part.Worksheet!.Descendants<Cell>());
            foreach (var cell in cells.Where(cell => cell.CellFormula is not null))
                cell.CellValue = null;
        }
        return new XLWorkbook(await ConvertWithLibreOffice(file, "xlsx"));
    }

    private async Task<string> ConvertWithLibreOffice(string file, string ending)
    {
        var folder = Scratch["converted"];
        await Start(["soffice", "--headless", "--convert-to", ending, "--outdir", folder, file]).ExitsWith(0);
        return Path.Combine(folder, $"{Path.GetFileNameWithoutExtension(file)}.{ending}");
    }
}
