using System.Text;
using ClosedXML.Excel;
using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Tests.Monitoring;

/// <summary>What holds for every importer.</summary>
public sealed class AnyExportTests : ImportTest
{
    private const string Machine = "büro01";

    public static TheoryData<string> Tables { get; } =
    [
        $"(PDH-CSV 4.0) (UTC)(0),\\\\{Machine}\\Processor(_Total)\\% Processor Time\n2026-03-31 09:00:05,12.125\n",
        $"(PDH-CSV 4.0) (UTC)(0),\\\\{Machine}\\Physical Cpu(_Total)\\% Util Time\n2026-03-31 09:00:05,12.125\n",
        $"Time,Utilization for {Machine}\n2026-03-31 09:00:05,12.125\n",
        $"Value,Timestamp,MetricId,Entity,IntervalSecs,Instance\n2425,2026-03-31 09:00:05,cpu.ready.summation,{Machine},20,\n",
        $"Name,CPU,ExtractTime\n{Machine},12.125,2026-03-31 09:00:05\n",
        $"Time of Day,Process Name,Operation,Duration\n09:00:05,{Machine},RegOpenKey,0.012125\n",
    ];

    [Theory]
    [MemberData(nameof(Tables))]
    public void A_workbook_gives_what_its_CSV_does(string csv)
    {
        using (var book = new XLWorkbook())
        {
            var sheet = book.AddWorksheet();
            foreach (var (line, row) in csv.Split('\n').Select((line, row) => (line, row)))
            {
                foreach (var (cell, column) in CsvText.SplitLine(line, ',').Select((cell, column) => (cell, column)))
                    sheet.Cell(row + 1, column + 1).Value = Typed(cell);
            }
            book.SaveAs(Scratch["book.xlsx"]);
        }

        var file = Read(Scratch["book.xlsx"]);

        Assert.Equal((Machine, 12.125), OnlyFigure(file));
        Assert.Equal(ReadText(csv).From, file.From);
        Assert.Empty(file.Findings);
    }

    [Theory]
    [MemberData(nameof(Tables))]
    public void A_table_takes_an_encoding_and_says_when_it_needed_one(string csv) =>
        Assert.Equal((Machine, 12.125), OnlyFigure(ReadAsAnsi(csv)));

    [Fact]
    public void Events_and_DiskSpd_take_an_encoding_and_say_when_they_needed_one()
    {
        var events = File.ReadAllText(Case("events-unfinished-logon.xml")).Replace("vdi001", "jürgen");
        var disk = File.ReadAllText(Case("diskspd-cached.txt")).Replace("rds01", Machine);

        Assert.Equal(@"LAB\jürgen", ReadAsAnsi(events).Logons[0].User);
        Assert.Equal(Machine, ReadAsAnsi(disk).Series[0].Entity);
    }

    [Theory]
    [InlineData("a.json", "{\"Name\": \"a\", \"CPU\": 5}", "this is JSON")]
    [InlineData(
        "ControlUp_Machines_03_04_2026_08_00_00.json",
        "[\n  {\n    \"sName\": \"a\",\n    \"CPU\": 5\n  }\n]",
        "this is JSON"
    )]
    [InlineData("a.json", "HTTP/1.1 200 OK\r\n\r\n{\"value\":[],\"a\":1}", "other text before it")]
    [InlineData("a.json", "// March\n{\n  \"items\": [],\n  \"totalCount\": 0\n}", "other text before it")]
    [InlineData("a.html", "<!DOCTYPE html><p>a, b</p>", "XML or HTML")]
    [InlineData("a.xml", "<?xml version=\"1.0\"?><procmon><processlist>", "Process Monitor's XML")]
    [InlineData("a.pdf", "%PDF-1.7\n\0", "PDF")]
    [InlineData("a.txt", "some words\nand more\n", "not a table")]
    [InlineData("a.txt", "\nMetricId    Timestamp   Value Unit\n", "Export-Csv")]
    [InlineData("a.txt", "Command Line: diskspd\nInput parameters:\n", "before the results")]
    [InlineData("a.csv", "time,sessions,response_ms\n1,2,3\n", "vdi-harness analyze")]
    [InlineData("a.csv", "configuration,capacity\na,3\n", "vdi-harness compare")]
    [InlineData("a.csv", "Level,Date and Time,Source,Event ID\n", "Save them as XML")]
    [InlineData("a.csv", "When,\\\\h\\Memory\\Available MBytes\n", "(PDH-CSV 4.0)")]
    [InlineData("a.csv", "Table: Accounts\nName,Count\n", "ControlUp's Accounts view")]
    public void Advice_fits_the_kind_of_file(string name, string text, string advice)
    {
        var message = Assert.Throws<BadInputException>(() => ReadText(text, name: name)).Message;

        Assert.Contains(advice, message);
        Assert.DoesNotContain("--column", message);
    }

    [Fact]
    public void Only_a_table_is_advised_to_rename_its_columns() =>
        Assert.Contains("--column", Refusal("Rechner,Last\na,5\n"));

    private static XLCellValue Typed(string cell)
    {
        if (double.TryParse(cell, out var number))
            return number;
        if (TimeSpan.TryParse(cell, out var time))
            return time;
        return DateTime.TryParse(cell, out var date) ? date : cell;
    }

    private static (string Name, double Value) OnlyFigure(FileSummary file)
    {
        if (file.Trace is { } trace)
            return (Assert.Single(trace.Processes).Name, Math.Round(trace.Processes[0].TotalMs!.Value, 6));
        return (Assert.Single(file.Series).Entity, file.Series[0].Mean);
    }

    private FileSummary ReadAsAnsi(string text)
    {
        File.WriteAllText(Scratch["ansi.txt"], text, Encoding.Latin1);
        Assert.Contains("unreadable-names", Ids(Read(Scratch["ansi.txt"])));
        var file = Read(Scratch["ansi.txt"], InUtc with { Encoding = ImportOptions.EncodingNamed("windows-1252") });
        Assert.DoesNotContain("unreadable-names", Ids(file));
        return file;
    }
}
