using ClosedXML.Excel;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Control.Storage;
using Harness.Control.Studies;
using Harness.Monitoring.Importing;
using Harness.Protocol;
using Harness.Tests.Monitoring;

namespace Harness.Tests.Control;

public sealed class TableReadingTests : ResponsesTest
{
    [Fact]
    public void Results_in_a_code_page_are_read_with_the_encoding_and_warn_without()
    {
        var named = Open(CasePath("results-1252"), new() { Encoding = ImportOptions.EncodingNamed("windows-1252") });
        var warning = Assert.Single(StudyAnalysis.Compare(Open(CasePath("results-1252"))).Findings, IsOfEncoding);

        Assert.Equal(["Üblich", "Gehärtet"], named.Configurations.Select(configuration => configuration.Name));
        Assert.Empty(named.Notes);
        Assert.Equal(Severity.Warning, warning.Severity);
        Assert.Contains("--encoding", warning.Remedy);
    }

    [Fact]
    public void Responses_in_a_code_page_are_read_with_the_encoding_and_warn_without()
    {
        var options = new ImportOptions { Encoding = ImportOptions.EncodingNamed("windows-1251") };
        var path = Scratch["r.csv"];
        File.WriteAllText(path, $"{Plain},host\n1,800,узел\n", options.Encoding);

        Assert.Equal("узел", RunSource.Open(path, options).HostsOfResponses[1]);
        Assert.Equal("узел", Open(path, options).Configurations[0].Results[0].Run.HostsOfResponses[1]);
        Assert.Contains(RunSource.Open(path).Notes, IsOfEncoding);
    }

    [Fact]
    public void Renamed_columns_are_read_and_a_name_that_fits_none_is_refused()
    {
        var path = Scratch.Write("r.csv", "Benutzer;Antwortzeit\n7;812,5\n");
        var options = new ImportOptions { Renamed = [("Benutzer", "active_sessions"), ("Antwortzeit", "response_ms")] };

        var response = Assert.Single(RunSource.Open(path, options).Responses);

        Assert.Equal((7, 812.5), (response.Load, response.Ms));
        var mistyped = options with { Renamed = [.. options.Renamed, ("Server", "host")] };
        Assert.Contains("'Server'", Assert.Throws<BadInputException>(() => RunSource.Open(path, mistyped)).Message);
    }

    [Fact]
    public void The_order_of_dates_settles_a_run_that_passes_midnight()
    {
        var path = Scratch.Write("r.csv", $"{Timed}\n01/02/2026 23:59,1,800\n02/02/2026 00:01,2,800\n");

        Assert.Equal(120_000, RunSource.Open(path, new ImportOptions { DayFirst = true }).Responses[1].AtMs);
    }

    [Theory]
    [InlineData("Users,Latency\n1,800\n", "--column THEIRS=response_ms", true)]
    [InlineData("Users,response_ms\n1,800\n", "--column Users=active_sessions", true)]
    [InlineData("{ \"capacity\": 80, \"valid\": true }", "JSON", false)]
    [InlineData("<html>a, b</html>", "HTML", false)]
    [InlineData("\n", "The file is empty", false)]
    [InlineData("a\0,\0b\0", "--encoding utf-16", false)]
    [InlineData("configuration,run,capacity\na,1,80\n", "vdi-harness compare", false)]
    [InlineData(
        "\"(PDH-CSV 4.0)\",\"\\\\A\\Memory\\Available MBytes\"\n\"03/14/2026 09:00:00.000\",\"1\"\n",
        "vdi-harness import",
        false
    )]
    public void The_advice_fits_the_cause(string text, string advice, bool namesColumnOption)
    {
        var error = Assert.Throws<BadInputException>(() => RunSource.Open(Scratch.Write("r.csv", text)));

        Assert.Contains(advice, error.Message);
        Assert.Equal(namesColumnOption, error.Message.Contains("--column", StringComparison.Ordinal));
    }

    [Fact]
    public void Responses_in_a_workbook_give_the_answer_of_their_CSV() =>
        Assert.Equal(Case("times-iso").Capacity, RunAnalysis.Analyze(RunSource.Open(AsWorkbook("times-iso"))).Capacity);

    [Fact]
    public void Results_in_a_workbook_are_runs()
    {
        var runs = Open(AsWorkbook("jan")).Configurations[0].Valid;

        Assert.Equal([78, 72, 80], runs.Select(run => run.Capacity.Sessions!.Value));
    }

    [Fact]
    public void A_row_has_its_date_and_tool_and_neither_is_a_figure()
    {
        var study = Results("date,tool,capacity", "25.03.2026,4.1,80", "01.04.2026,Login VSI,81", ",,82");
        var runs = study.Configurations[0].Runs;

        Assert.Equal(["2026-03-25", "2026-04-01", ""], runs.Select(run => $"{run.Date:yyyy-MM-dd}"));
        Assert.Equal(["4.1", "Login VSI", null], runs.Select(run => run.Tool));
        Assert.All(runs, run => Assert.Single(run.Given));
        Assert.Empty(study.Notes);
    }

    [Fact]
    public void Two_tools_get_no_verdict()
    {
        var comparison = StudyAnalysis.Compare(Open(CasePath("two-tools")));

        Assert.DoesNotContain(comparison.Comparisons, figure => figure.Verdict is Verdict.Better or Verdict.Worse);
        Assert.Contains(comparison.Findings, finding =>
            finding.Message.Contains("Login VSI 4", StringComparison.Ordinal)
        );
    }

    [Theory]
    [InlineData("capacity,date", "80,01/02/2026", "81,03/02/2026", "dates-not-read", "'date'")]
    [InlineData("capacity,logon_ms", "80,900", "n/a,950", "empty-cells", "capacity in line 3")]
    [InlineData("capacity,by", "80,me", "81,you", "text-columns", "1 column held no numbers, and did not count: by.")]
    [InlineData(",capacity,time", "5,80,12", "6,81,13", "unused-columns", "unnamed column 3, time")]
    public void What_does_not_count_is_named(string columns, string first, string second, string id, string expected)
    {
        var note = Assert.Single(Results(columns, first, second).Notes);

        Assert.Equal(id, note.Id);
        Assert.Contains(expected, note.Message);
    }

    [Fact]
    public void Pasted_spaces_do_not_split_a_configuration_and_a_remark_is_none()
    {
        var text =
            "configuration,run,capacity\nold host,1,80\nold\u00a0host,2,81\nold  host,3,82\nMeasured by the lab,,\n";

        var study = Open(Scratch.Write("r.csv", text));

        Assert.Equal(3, Assert.Single(study.Configurations).Valid.Count);
        Assert.EndsWith("line 5.", Assert.Single(study.Notes).Message);
    }

    [Fact]
    public void Times_that_became_numbers_of_days_are_read()
    {
        var run = RunSource.Open(
            Scratch.Write("r.csv", "time;active_sessions;response_ms\n46095,375;1;800\n46095,5;2;800\n")
        );

        Assert.Equal(new DateTimeOffset(2026, 3, 14, 9, 0, 0, TimeSpan.Zero), run.Started);
        Assert.Equal(3 * 3_600_000, run.Responses[1].AtMs);
    }

    [Fact]
    public void A_translated_false_does_not_pass_for_valid() =>
        Assert.Contains(
            ":3: 'FALSCH' in column 'valid'",
            Assert.Throws<BadInputException>(() => Results("capacity,valid", "80,yes", "8,FALSCH")).Message
        );

    [Fact]
    public void Hiding_names_hides_those_of_columns()
    {
        var path = Scratch.Write("r.csv", "configuration,capacity,rds07,rds08\na,80,up,1\na,81,up,\n");

        var notes = StudySource.Open([path], new StudyOptions { HideNames = true }).Notes;

        Assert.Equal(2, notes.Count);
        Assert.All(notes, note => Assert.DoesNotContain("rds0", note.Message));
    }

    private static bool IsOfEncoding(Finding finding) => finding.Id == "unreadable-names";

    private static Study Open(string path, ImportOptions? options = null) =>
        StudySource.Open([path], new StudyOptions { Imports = options ?? new ImportOptions() });

    private static XLCellValue Typed(string cell)
    {
        if (double.TryParse(cell, out var number))
            return number;
        return DateTime.TryParse(cell, out var time) ? time : cell;
    }

    private Study Results(string columns, params string[] rows)
    {
        var lines = rows.Select((cells, i) => $"a,{i + 1},{cells}\n");
        return Open(Scratch.Write("r.csv", $"configuration,run,{columns}\n{string.Concat(lines)}"));
    }

    private string AsWorkbook(string name)
    {
        using var book = new XLWorkbook();
        var sheet = book.AddWorksheet("Data");
        var rows = File.ReadAllLines(CasePath(name));
        for (var row = 0; row < rows.Length; row++)
        {
            var cells = rows[row].Split(',');
            for (var column = 0; column < cells.Length; column++)
                sheet.Cell(row + 1, column + 1).Value = Typed(cells[column]);
        }
        book.SaveAs(Scratch[$"{name}.xlsx"]);
        return Scratch[$"{name}.xlsx"];
    }
}
