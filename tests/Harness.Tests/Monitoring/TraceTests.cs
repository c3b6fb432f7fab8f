using System.Text.Json;
using CsCheck;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;
using Harness.Monitoring.ProcessMonitor;
using static Harness.Testing.SyntheticTrace;

namespace Harness.Tests.Monitoring;

public sealed class TraceTests : ImportTest
{
    private static readonly DateTime Midnight = new(2026, 3, 31);

    private static readonly string Small = Of([
        Row(Midnight.AddSeconds(-2), "RegSetValue", 1, @"HKU\S-1-5-21-1-2-3-1001\Software\A\Value"),
        Row(Midnight.AddSeconds(-1), "RegOpenKey", 2, @"HKU\S-1-5-21-1-2-3-1002\SOFTWARE\A", user: @"LAB\bob"),
        Row(Midnight.AddSeconds(1), "RegQueryValue", 4, @"HKLM\1\2\3\4\5\6\7", "Explorer.EXE", id: 44),
        Row(Midnight.AddSeconds(2), "ReadFile", 8, @"C:\a"),
        Row(Midnight.AddSeconds(3), "NotifyChangeDirectory", 60_000, @"C:\a"),
    ]);

    [Fact]
    public void Time_is_summed_by_class_access_hive_key_and_process()
    {
        var trace = ReadText(Small).Trace!;
        static IEnumerable<(string, double?)> Times(IEnumerable<Tally> tallies) =>
            tallies.Where(tally => tally.Class == Trace.Registry).Select(tally => (tally.Name, tally.TotalMs));

        Assert.Equal(
            [("file", 8), ("registry", 7)],
            trace.Classes.Select(tally => (tally.Name, (int)tally.TotalMs!.Value))
        );
        Assert.Equal([("read", 6), ("write", 1)], Times(trace.Access));
        Assert.Equal([("HKLM", 4), ("HKU", 3)], Times(trace.Hives));
        Assert.Equal([(@"HKLM\1\2\3\4\5", 4), (@"HKU\<user>\Software\A", 3)], Times(trace.Keys));
        Assert.Equal([("Explorer.EXE", 4), ("svchost.exe", 3)], Times(trace.Processes));
        Assert.Equal(5000, trace.SpanMs);
    }

    [Fact]
    public void Two_threads_read_the_same_as_one_wherever_the_file_is_cut_in_half()
    {
        var random = new Random(1);
        string[] operations = ["RegSetValue", "REGSETVALUE", "RegOpenKey", "ReadFile", "NotifyChangeDirectory"];
        // Seconds in eighths add up exactly in any order. One path in five has a line break in it.
        string AnyRow(int number) =>
            Row(
                Midnight.AddSeconds(number - 5),
                operations[random.Next(operations.Length)],
                ms: 125 * random.Next(9),
                path: $"HKU\\S-1-5-21-{random.Next(3)}\\Key{random.Next(3)}{(random.Next(5) == 0 ? "\n" : "")}\\Value",
                process: $"app{random.Next(3)}.exe"
            );

        var halved = 0;
        for (var trial = 0; trial < 200; trial++)
        {
            var text = Of(Enumerable.Range(0, random.Next(2, 30)).Select(AnyRow));
            var path = Scratch.Write("trace.csv", trial % 5 == 0 ? text[..^random.Next(40)] : text);
            var file = new ExportFile(new ExportSource(path), InUtc);

            var whole = TraceImporter.Read(file, leastBytesToHalve: long.MaxValue);
            var inHalves = TraceImporter.Read(file, leastBytesToHalve: 0);

            Assert.Equal(JsonSerializer.Serialize(whole), JsonSerializer.Serialize(inHalves));
            halved += TracePass.TryReadHalves(file, CsvHeader.Find(file, _ => true)!) is null ? 0 : 1;
        }
        Assert.InRange(halved, 100, 180);
    }

    [Fact]
    public void Filters_choose_the_rows()
    {
        double Kept(TraceFilter filter) =>
            ReadText(Small, InUtc with { Filter = filter }).Operations.Sum(tally => tally.TotalMs ?? 0);

        Assert.Equal(
            (4, 4, 2),
            (Kept(new() { Processes = ["explorer"] }), Kept(new() { Processes = ["44"] }), Kept(new() { User = "BOB" }))
        );
        Assert.Equal(6, Kept(new() { From = new(23, 59, 59), To = new(0, 0, 2) }));
        Assert.Contains("needs the column 'Session'", Refusal(Small, InUtc with { Filter = new() { Session = 1 } }));
    }

    [Fact]
    public void The_sum_is_that_of_the_whole_rows_however_the_file_was_saved_or_cut() =>
        Gen.Select(Gen.Int[0, 9_999_999].Array[2, 40], Gen.Bool, Gen.Int[0, 60])
            .Check(made =>
            {
                var (ticks, european, cut) = made;
                var text = Of(ticks.Select(each => Row(Midnight, "RegSetValue", each / 10_000.0)));
                text = european ? "Trace;;\r\n\r\n" + text.Replace("\",\"", "\";\"").Replace("\"0.", "\"0,") : text;

                var tally = Assert.Single(ReadText(text[..^(cut < 10 ? 0 : cut)]).Operations);

                Assert.Equal(ticks.SkipLast(cut < 10 ? 0 : 1).Sum() / 10_000.0, tally.TotalMs!.Value, tolerance: 1e-6);
            });

    [Fact]
    public void Operations_go_to_the_extension_that_ran_on_their_thread()
    {
        // The second user's Registry extension runs while the first's preferences do, in the same process.
        var first = new SyntheticLogon(1, 2, new DateTimeOffset(Midnight, default).AddSeconds(-2.5));
        var second = new SyntheticLogon(2, 3, first.Start.AddSeconds(1));
        Scratch.Write("events.xml", string.Concat(first.Events().Concat(second.Events())));
        Scratch.Write("trace.csv", Of(During(first)));

        var trace = new ImportSet(Importer.Read([Scratch.Root], InUtc)).Traces[0].Trace!;

        Assert.Equal(
            [
                (PolicyExtensions.RegistryPreferences, "RegSetValue", 10L),
                (PolicyExtensions.RegistryPreferences, "RegQueryValue", 10L),
            ],
            trace.Extensions.Select(tally => (tally.Extension!, tally.Name, tally.Count))
        );
        Assert.Equal(
            "trace-not-attributed",
            Assert
                .Single(Importer.Read([Scratch.Root], new() { Zone = ImportOptions.ZoneNamed("UTC+2") })[1].Findings)
                .Id
        );
    }

    [Fact]
    public void A_quote_that_swallows_the_rest_is_named() =>
        Assert.Contains(
            "a quote is not closed",
            Refusal(
                Of(
                    Enumerable
                        .Repeat("1:00:00,a.exe,1,RegOpenKey,HKLM,SUCCESS,,0.1,u,1\n", 100)
                        .Prepend("1:00:00,a\".exe,1,RegOpenKey,HKLM,SUCCESS,,0.1,u,1\n")
                )
            )
        );

    [Fact]
    public void Damage_is_survived() => AssertSurvivesDamage(Small);

    [Theory]
    [InlineData("procmon-dots.csv")]
    [InlineData("procmon-ko.csv")]
    public void Regional_times_are_filtered_by_time(string name)
    {
        var file = Read(Case(name), InUtc with { Filter = new() { From = new(14, 0, 2) } });

        Assert.Equal((1, 2000), (Assert.Single(file.Operations).Count, file.Trace!.SpanMs));
    }

    [Theory]
    [InlineData("9.05.07,1234567", "09:05:07.1234567")]
    [InlineData("12:05:07.5 AM", "00:05:07.5000000")]
    [InlineData("12:05:07.5 PM", "12:05:07.5000000")]
    [InlineData("9:05:07,5 p. m.", "21:05:07.5000000")]
    [InlineData("오전 12:05:07.5", "00:05:07.5000000")]
    [InlineData("下午 09:05:07.5", "21:05:07.5000000")]
    [InlineData("9:05:07,5 μμ", "21:05:07.5000000")]
    [InlineData("21:05:07", "21:05:07.0000000")]
    [InlineData("9:05:07.5 xyz", null)]
    [InlineData("25:05:07", null)]
    [InlineData("05:07.12", null)]
    public void A_regional_time_is_read_or_left_unread_and_never_guessed(string text, string? time) =>
        Assert.Equal(time, RegionalTime.Parse(text)?.ToString("O"));

    [Theory]
    [InlineData("05:07.1", "A spreadsheet cuts")]
    [InlineData("9:05:07.1 xyz", "regional format")]
    public void A_time_that_cannot_be_read_is_named_with_its_cause(string time, string cause)
    {
        var text = $"Time of Day,Process Name,Operation\n{time},a.exe,RegOpenKey\n";

        Assert.Contains(cause, Refusal(text, InUtc with { Filter = new() { From = new(9, 0) } }));
        Assert.Contains(cause, Message(ReadText(text), "times-unreadable"));
    }
}
