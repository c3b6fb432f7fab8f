using ClosedXML.Excel;
using DocumentFormat.OpenXml.Packaging;
using DocumentFormat.OpenXml.Wordprocessing;
using Harness.Analysis.Branding;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Farms;
using Harness.Analysis.Sizing;
using Harness.Reporting;
using Harness.Tests.Analysis;
using static Harness.Tests.Analysis.Studies;

namespace Harness.Tests.Reporting;

public sealed class FarmReportTests : IDisposable
{
    private static readonly string[] Sections =
    [
        "Summary",
        "Requirements and assumptions",
        "What was tested",
        "Method",
        "Results",
        "The design for each site",
        "Failure cases",
        "Cost",
        "Sensitivity",
        "Risks, and what was not tested",
        "Evidence",
    ];

    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void The_workbook_of_any_farm_calculates_the_figures_of_the_sizing() =>
        Farms.Any.Check(
            plan =>
            {
                using var scratch = new Scratch();
                var farm = Farms.Design(plan);
                Export.Empty.WriteWorkbook(scratch["farm.xlsx"], farm);

                using var workbook = new XLWorkbook(scratch["farm.xlsx"]);
                workbook.AssertAgrees(farm);
            },
            count: 12
        );

    [Fact]
    public void A_workbook_without_a_price_has_no_total()
    {
        var farm = Farms.Read(Farms.TwoSites.Replace("host_price: 18000", ""));
        Export.Empty.WriteWorkbook(_scratch["farm.xlsx"], farm);

        using var workbook = new XLWorkbook(_scratch["farm.xlsx"]);

        Assert.Null(farm.TotalCost);
        workbook.AssertAgrees(farm);
        Assert.Empty(OfficeFiles.Faults(_scratch["farm.xlsx"]));
    }

    [Fact]
    public void The_raw_data_of_a_farm_lists_the_runs_of_each_persona()
    {
        var plan = new FarmPlan
        {
            Personas = new Dictionary<string, PersonaPlan>
            {
                ["task"] = new() { From = "runs", Configuration = "light" },
                ["power"] = new() { From = "runs", Configuration = "heavy" },
            },
            Sites = new Dictionary<string, SitePlan>
            {
                ["east"] = new()
                {
                    Users = new Dictionary<string, int> { ["task"] = 500, ["power"] = 100 },
                },
            },
        };
        var runs = Compare(Ramps("light"), Ramps("heavy", knee: 20, firstHour: 1));
        var farm = FarmDesigner.Design(plan, new Dictionary<string, Comparison> { ["task"] = runs, ["power"] = runs });

        Export.Of(farm).WriteWorkbook(_scratch["farm.xlsx"], farm);

        using var workbook = new XLWorkbook(_scratch["farm.xlsx"]);
        var personas = workbook.Worksheet("results").Column(1).CellsUsed().Skip(1).Select(cell => cell.GetText());
        Assert.Equal(["task", "task", "task", "power", "power", "power"], personas);
    }

    [Fact]
    public void One_site_sized_from_a_comparison_has_the_hosts_that_size_gives()
    {
        var plan = new SizingPlan
        {
            Users = 3333,
            Growth = 0.1,
            Concurrency = 0.7,
            Spares = 2,
            HostPrice = 7,
        };
        var comparison = Compare(Ramps("a"), Ramps("b", knee: 47, firstHour: 1)).SizedFor(plan);

        var farm = FarmDesigner.OfRecommended(comparison)!;

        Assert.Equal(("b", (long?)comparison.Recommendation.Hosts), (farm.Personas[0].Name, farm.Hosts));
        Assert.Equal(comparison.Recommendation.Cost, farm.TotalCost);
    }

    [Theory]
    [InlineData("farm")]
    [InlineData("comparison")]
    public void A_word_file_is_valid_and_has_each_section_as_a_heading(string subject)
    {
        var comparison = Compare(Ramps("a"), Ramps("b", knee: 20, firstHour: 1));
        var report =
            subject == "farm"
                ? Report.Of(Farms.Read(Farms.TwoSites))
                : Report.Of(comparison, new SizingPlan { Users = 100 });

        var file = Save(report);

        Assert.Empty(OfficeFiles.Faults(file));
        Assert.Equal(Sections, Paragraphs(file, "Heading1"));
        Assert.Equal(Sections.Length, Paragraphs(file, "TOC1").Count);
    }

    [Fact]
    public void A_brand_shows_in_a_page_and_a_word_file_of_a_run_which_lacks_its_sections()
    {
        var brand = new Brand
        {
            Title = "A \u0007title",
            Customer = "<b>",
            Logo = Repository.PathOf("docs/report.png"),
            Colors = new BrandColors { Primary = "#ff0" },
            Paper = Paper.Letter,
            Text = new Dictionary<string, string> { ["Cost"] = "First.\n\nSecond.", ["method"] = "Ours." },
        };
        var report = Report.Of(Ramps("a").Results[0]).With(brand);

        var file = Save(report);

        Assert.Empty(OfficeFiles.Faults(file));
        Assert.Equal(["A  title"], Paragraphs(file, "Title"));
        Assert.Subset(
            Paragraphs(file, "Normal").ToHashSet(),
            new HashSet<string> { "Prepared for <b>", "First.", "Second.", "Ours." }
        );
        Assert.Matches(
            @"(?s)Prepared for &lt;b&gt;.*>Method</h2>\s*<p>Ours.</p>.*>Cost</h2>\s*<p>First.</p>",
            report.Html()
        );
        Assert.Contains("--brand: #878700; --accent: #ffff00;", report.Html());
    }

    private string Save(Report report)
    {
        File.WriteAllBytes(_scratch["report.docx"], report.Word());
        return _scratch["report.docx"];
    }

    private static List<string> Paragraphs(string file, string style)
    {
        using var document = WordprocessingDocument.Open(file, isEditable: false);
        var all = document.MainDocumentPart!.Document!.Descendants<Paragraph>();
        return
        [
            .. all.Where(each => each.ParagraphProperties?.ParagraphStyleId?.Val == style)
                .Select(each => each.InnerText),
        ];
    }
}
