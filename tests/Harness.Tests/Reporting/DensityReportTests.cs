using System.Text.RegularExpressions;
using System.Xml.Linq;
using ClosedXML.Excel;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Analysis.Sizing;
using Harness.Control.Studies;
using Harness.Reporting;
using Harness.Tests.Analysis;
using static Harness.Tests.Analysis.Studies;

namespace Harness.Tests.Reporting;

public sealed class DensityReportTests : IDisposable
{
    private static readonly SizingPlan Plan = new() { Users = 3000, HostPrice = 1000 };
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData(
        new[] { 100.0, 101, 102 },
        "With a, plan for 141 users per host, set by 20% headroom: 23 hosts for 3,000 users, 1 spare included. No other"
    )]
    [InlineData(new[] { 190.0, 230, 210 }, "With a, plan ")]
    [InlineData(new[] { 300.0, 301, 302 }, "With b, plan for 238 users per host")]
    public void The_recommendation_leaves_the_reference_only_for_a_gain_that_was_shown(
        double[] other,
        string expected
    ) => Assert.Contains(expected, Report.Of(Compare(Given("a", 200, 210, 190), Given("b", other)), Plan).Html());

    [Fact]
    public void A_limit_that_no_configuration_has_data_for_is_named_once() =>
        Assert.Contains(
            "The runs of a, b have no data on CPU or memory, so",
            Report.Of(Compare(Given("a", 100, 101, 102), Given("b", 50, 51, 52)), Plan).Html()
        );

    [Fact]
    public void Runs_that_cannot_be_sized_are_still_compared()
    {
        var vague = Given("a", 100, 101, 102) with
        {
            Runs = [.. Given("a", 100, 101, 102).Runs.Select(run => run with { PhysicalHosts = null })],
        };
        var html = Report.Of(Compare(vague, Given("b", 50, 51, 52)), Plan).Html();
        Assert.Contains("No farm is sized", html);
        Assert.Contains("50% 48 to 53 worse", Regex.Replace(html, "(<[^>]+>)+", " "));
    }

    [Fact]
    public void Names_that_look_like_formulas_or_markup_stay_text_everywhere()
    {
        var comparison = Compare(Ramps("=cmd()"), Ramps("<script>", knee: 20, firstHour: 1));
        var report = Report.Of(comparison, Plan);
        Assert.DoesNotContain("<script", report.Html());
        Assert.Contains("&lt;script&gt; carries 49% fewer users than =cmd()", report.Html());
        var svg = XDocument.Load(report.SaveCharts(_scratch["charts"], ChartFormat.Svg)[0]);
        Assert.Contains(
            "<script>",
            svg.Descendants().Where(element => element.Name.LocalName == "text").Select(text => text.Value.Trim())
        );

        Export.Of(comparison).WriteCsv(_scratch.Root);
        Assert.Contains("cmd()", File.ReadAllText(_scratch["results.csv"]));
        Assert.All(Directory.GetFiles(_scratch.Root, "*.csv"), file =>
            Assert.DoesNotMatch("(?m)(^|,)\"?=", File.ReadAllText(file))
        );
        Assert.StartsWith("'=cmd(),'=cmd()-1,", File.ReadLines(_scratch["results.csv"]).ElementAt(1));

        Export.Of(comparison).WriteWorkbook(_scratch["data.xlsx"]);
        using var workbook = new XLWorkbook(_scratch["data.xlsx"]);
        var results = workbook.Worksheet("results");
        Assert.Equal(("=cmd()", "<script>"), (results.Cell("A2").GetText(), results.Cell("A5").GetText()));
        Assert.Equal(39.5, results.Cell("G2").GetDouble(), 0.1);
        Assert.DoesNotContain(workbook.Worksheets.SelectMany(sheet => sheet.CellsUsed()), cell => cell.HasFormula);
    }

    [Fact]
    public void No_chart_is_blank_and_each_says_when_it_is_simulated()
    {
        var a = Ramps("a", change: run => run with { Simulated = true });
        var b = Ramps("b", knee: 20, firstHour: 1);
        var charts = Report
            .Of(Compare(a, b), Plan)
            .SaveCharts(_scratch["study"], ChartFormat.Svg)
            .Concat(Report.Of(a.Results[0]).SaveCharts(_scratch["run"], ChartFormat.Svg))
            .ToList();
        Assert.InRange(charts.Count, 15, 40);
        Assert.All(charts, chart => Assert.Contains("(simulated)", File.ReadAllText(chart)));
    }

    [Theory]
    [InlineData("results.csv")]
    [InlineData("responses.csv")]
    public void An_exported_experiment_compares_the_same(string file)
    {
        var comparison = Compare(Ramps("a"), Ramps("b", knee: 20, firstHour: 1));
        Export.Of(comparison).WriteCsv(_scratch.Root);
        var again = StudyAnalysis.Compare(StudySource.Open([_scratch[file]], new StudyOptions())).Comparisons[0];
        Assert.Equal(("capacity", Verdict.Worse), (again.Metric, again.Verdict));
        Assert.Equal(comparison.Comparisons[0].Low!.Value, again.Low!.Value, 1e-6);
    }

    [Fact]
    public void Hidden_names_are_in_neither_the_page_nor_the_data_and_the_figures_stay()
    {
        static Run Named(Run run) =>
            run.With(
                    _ => true,
                    session =>
                        session with
                        {
                            User = $"secret{session.Number}",
                            Host = "secret-host",
                            Launcher = "secret-launcher",
                        }
                )
                .With(number => number == 49, session => session.FrozenAt(495_000) with { Detail = "on secret-share" })
                .WithSetting("target.address", $"secret{run.Started!.Value.Hour % 2}.example")
                .WithSetting("accounts.pattern", "secret{n}")
                .WithSetting("vsimax.window", "5")
                .WithSetting("accounts.first", "1")
                is var named
                ? named with
                {
                    Machines = [run.Machines[0] with { Name = "secret-host" }],
                    Samples = [.. run.Samples.Select(sample => sample with { Machine = "secret-host" })],
                    Notes = [Finding.Warning("wrong-key", "A request from secret-pc was refused.", "")],
                    Setup = named.Setup with { Invocation = ["/home/secret/s.yaml"] },
                }
                : run;
        var failed = new Replicate("07-b") { LeftOut = "The hook could not reach secret-esx." };
        var study = Of(
            Ramps("a", change: Named),
            Ramps("b", knee: 20, firstHour: 1, change: Named) is var b ? b with { Runs = [.. b.Runs, failed] } : b
        );
        var hidden = StudyAnalysis.Compare(new Anonymity().Hide(study));

        Assert.Contains("secret", Report.Of(StudyAnalysis.Compare(study), Plan).Html());
        Assert.DoesNotContain(
            "secret",
            Report.Of(hidden, Plan).Html() + Report.Of(hidden.Study.Configurations[0].Results[0]).Html()
        );
        Export.Of(hidden).WriteCsv(_scratch.Root);
        Assert.NotEmpty(Directory.GetFiles(_scratch.Root));
        Assert.All(Directory.GetFiles(_scratch.Root), file => Assert.DoesNotContain("secret", File.ReadAllText(file)));
        Assert.Equal(StudyAnalysis.Compare(study).Comparisons, hidden.Comparisons);
        var settings = hidden.Study.Configurations[0].Results[0].Run.Setup.Settings;
        Assert.Equal(("5", "1"), (settings["vsimax.window"], settings["accounts.first"]));
    }
}
