using System.IO.Compression;
using System.Text;
using ClosedXML.Excel;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Tests.Monitoring;

public sealed class WorkbookTests : ImportTest
{
    private const string Cpu = @"\\RDS01\Processor(_Total)\% Processor Time";
    private static readonly DateTime Noon = new(2026, 3, 4, 12, 0, 5, 250);

    [Fact]
    public void Numbers_and_times_are_exact_whatever_they_are_shown_as()
    {
        var path = Save(book =>
        {
            var sheet = Fill(book, "Data", ["time", "response_ms"], [Noon, 1.234], [Noon.AddSeconds(2.5), 1234.5678]);
            sheet.Column(1).Style.NumberFormat.Format = "dd/mm/yyyy hh:mm";
            sheet.Column(2).Style.NumberFormat.Format = "#,##0";
        });

        var table = CsvTable.Read(path, "response_ms");

        Assert.Equal([1.234, 1234.5678], table.Numbers(1));
        Assert.Equal([0, 2500], table.Times(0).Ms);
        Assert.Equal(new DateTimeOffset(Noon, TimeSpan.Zero), table.Times(0).Start);
    }

    [Fact]
    public void A_stored_number_keeps_its_point_beside_text_with_a_decimal_comma()
    {
        var path = Save(book => Fill(book, "Data", ["run", "capacity"], ["a", "2,5"], ["b", 1.234]));

        Assert.Equal([2.5, 1.234], CsvTable.Read(path, "capacity").Numbers(1));
    }

    [Fact]
    public void A_message_gives_the_number_of_the_row()
    {
        var path = Save(book =>
            Fill(book, "Data", ["Results"], [], ["run", "capacity"], ["two\nlines", 80], [], ["b", "many"])
        );

        var error = Assert.Throws<BadInputException>(() => CsvTable.Read(path, "capacity").Numbers(1));

        Assert.StartsWith($"{path}:6: 'many'", error.Message);
    }

    [Fact]
    public void The_sheet_with_the_header_is_read_and_two_such_are_refused()
    {
        var path = Save(book =>
        {
            Fill(book, "Notes", ["author", "user"], ["me", "you"]);
            Fill(book, "Accounts", ["user", "password"], ["vdi001", " a,\"b "], ["vdi002", 1.234]);
        });

        Assert.Equal([" a,\"b ", "1.234"], CsvTable.Read(path, "password").Rows.Select(row => row.Exactly(1)));
        Assert.Contains("'Notes', 'Accounts' each hold a column 'user'", Problem(path, "user"));
        Assert.Contains("Its sheets are 'Notes', 'Accounts'", Problem(path, "capacity"));
    }

    [Fact]
    public void An_export_in_a_workbook_reads_as_its_CSV_does()
    {
        var path = Save(book =>
        {
            Fill(book, "Notes", ["Taken on Monday"]);
            var sheet = Fill(
                book,
                "Log",
                ["(PDH-CSV 4.0) (UTC)(0)", Cpu],
                [Noon, 1.234],
                [],
                [Noon.AddSeconds(15), "broken"],
                [Noon.AddSeconds(30), 0.25]
            );
            sheet.Column(1).Style.NumberFormat.NumberFormatId = (int)XLPredefinedFormat.DateTime.MinutesSecondsMillis1;
            sheet.Cell(5, 2).Style.NumberFormat.Format = "0%";
        });

        var file = Read(path);

        Assert.Equal(13.117, Assert.Single(file.Series).Mean, 9);
        Assert.Equal(new DateTimeOffset(Noon, TimeSpan.Zero), file.From);
        Assert.Contains("line 4 of", Assert.Single(file.Findings, finding => finding.Id == "bad-cells").Message);
    }

    [Fact]
    public void Two_sheets_with_exports_are_refused_by_name()
    {
        var path = Save(book =>
        {
            Fill(book, "Before", ["(PDH-CSV 4.0)", Cpu], [Noon, 10]);
            Fill(book, "After", ["(PDH-CSV 4.0)", Cpu], [Noon, 20]);
        });

        Assert.Contains("'Before', 'After'", Assert.Throws<BadInputException>(() => Read(path)).Message);
    }

    [Fact]
    public void An_old_a_damaged_and_an_oversized_workbook_are_each_named()
    {
        var whole = File.ReadAllBytes(Save(book => Fill(book, "Data", ["user"], ["a"])));
        File.WriteAllBytes(Scratch["cut.xlsx"], whole[..(whole.Length / 2)]);
        File.WriteAllBytes(Scratch["old.xls"], [0xD0, 0xCF, 0x11, 0xE0, 0xA1, 0xB1, 0x1A, 0xE1]);
        using (var zip = ZipFile.Open(Scratch["big.xlsx"], ZipArchiveMode.Create))
        {
            using var part = zip.CreateEntry("xl/workbook.xml", CompressionLevel.Fastest).Open();
            var megabyte = new byte[1 << 20];
            for (var i = 0; i <= 100; i++)
                part.Write(megabyte);
        }

        Assert.Contains("damaged or cut short", Problem(Scratch["cut.xlsx"], "user"));
        Assert.Contains("old .xls workbook", Problem(Scratch["old.xls"], "user"));
        Assert.Contains("limit of 100 MB", Problem(Scratch["big.xlsx"], "user"));
        Assert.Contains("old .xls workbook", Assert.Throws<BadInputException>(() => Read(Scratch["old.xls"])).Message);
    }

    [Fact]
    public void A_table_takes_an_encoding_and_says_when_it_needed_one()
    {
        var path = Scratch["results.csv"];
        File.WriteAllText(path, "configuration;capacity\nGröße;80\n", Encoding.Latin1);

        var named = CsvTable.Read(path, ImportOptions.EncodingNamed("windows-1252"), "capacity");

        Assert.Equal("Größe", named.Rows[0][0]);
        Assert.Null(named.EncodingWarning);
        Assert.Contains("--encoding", CsvTable.Read(path, "capacity").EncodingWarning!.Remedy);
    }

    private static string Problem(string path, string column) =>
        Assert.Throws<BadInputException>(() => CsvTable.Read(path, column)).Message;

    private static IXLWorksheet Fill(XLWorkbook book, string name, params XLCellValue[][] rows)
    {
        var sheet = book.AddWorksheet(name);
        for (var row = 0; row < rows.Length; row++)
        {
            for (var column = 0; column < rows[row].Length; column++)
                sheet.Cell(row + 1, column + 1).Value = rows[row][column];
        }
        return sheet;
    }

    private string Save(Action<XLWorkbook> fill)
    {
        using var book = new XLWorkbook();
        fill(book);
        book.SaveAs(Scratch["book.xlsx"]);
        return Scratch["book.xlsx"];
    }
}
