using System.Text;
using CsCheck;
using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Monitoring;
using Harness.Protocol;
using Harness.Tests.Analysis;

namespace Harness.Tests.Monitoring;

public sealed class ResponsesCsvTests : IDisposable
{
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData("time,response_ms,active_sessions\n2026-03-04T10:00:00Z,812.5,1\n2026-03-04T10:00:30Z,1234,2\n")]
    [InlineData("Time;Response (ms);Active Sessions\r\n04.03.2026 10:00:00;812,5;1\r\n04.03.2026 10:00:30;1.234;2\r\n")]
    [InlineData(
        "sep=;\nResults, \"final\n;;\nTIME;RESPONSE_MS;ACTIVE_SESSIONS;\n\n3/4/2026 10:00:00 AM;812.5;1;\n;;;\n3/4/2026 10:00:30 AM;1 234;2;"
    )]
    [InlineData(
        "\"time\"\t\"response_ms\"\t\"active_sessions\"\n4 Mar 2026 11:00 +01:00\t 8.125E+2 \t1.0\n2026-03-04 10:00:30 UTC\t\"1,234.00\"\t2.0\n"
    )]
    [InlineData(
        "note,active_sessions,response_ms,time\n\"two\nlines, \"\"quoted\"\"\",1,\"812,5\",13/03/2026 23:59:45\n,2,1234,14/03/2026 00:00:15\n"
    )]
    public void A_file_as_people_save_it_reads_like_a_clean_one(string text)
    {
        foreach (var encoding in new[] { new UTF8Encoding(false), Encoding.UTF8, Encoding.Unicode })
        {
            File.WriteAllText(_scratch["r.csv"], text, encoding);
            Assert.Equal(
                [(0, 812.5, 1), (30_000, 1234, 2)],
                ResponsesCsv.Read(_scratch["r.csv"]).Responses.Select(r => (r.AtMs, r.Ms, r.Load))
            );
        }
    }

    [Theory]
    [InlineData("", "header with a column 'response_ms'")]
    [InlineData("response_ms,active_sessions\n", "no responses")]
    [InlineData("response_ms,session\n1,a\n", "needs a column 'active_sessions'")]
    [InlineData(
        "response_ms,active_sessions\n800,1\ntimeout,2\n",
        ":3: 'timeout' in column 'response_ms' is not a number"
    )]
    [InlineData("response_ms,active_sessions\nNaN,1\n", "is not a number")]
    [InlineData("response_ms,active_sessions\n-5,1\n", ":2: a response of -5 ms is negative")]
    [InlineData("response_ms,active_sessions\n5,\n", ":2: 'active_sessions' must be")]
    [InlineData(
        "response_ms;active_sessions\n1.234;1\n",
        ":2: '1.234' in column 'response_ms' may have a decimal mark or a thousands separator"
    )]
    [InlineData(
        "response_ms;active_sessions\n1,5;1\n2.5;1\n",
        ":3: '2.5' in column 'response_ms' is not a number like the column's others"
    )]
    [InlineData("active_sessions,response_ms\n1,812,5\n", ":2: the row has more cells")]
    [InlineData("active_sessions,response_ms,note\n1,800,5\" disk\n2,900,\n", ":2: a quote is not closed")]
    [InlineData("response_ms,Response ms,active_sessions\n1,2,3\n", "more than one column")]
    [InlineData(
        "time,session,response_ms\n01/02/2026 23:59,a,1\n02/02/2026 00:01,a,1\n",
        "may have the day or the month first"
    )]
    [InlineData("time,session,response_ms\n12.5,a,1\n", ":2: '12.5' in column 'time' is not a time")]
    public void An_unclear_file_gets_a_message_that_names_the_cause(string text, string expected) =>
        Assert.Contains(expected, Assert.Throws<BadInputException>(() => Read(text)).Message);

    [Fact]
    public void Empty_responses_are_counted_in_a_finding() =>
        Assert.StartsWith(
            "1 row had no response",
            Read("response_ms,active_sessions\n800,1\n,2\n").Notes.Single().Message
        );

    [Fact]
    public void Responses_while_sessions_log_off_are_left_out() =>
        Assert.Equal(
            [Phase.Ramp, Phase.Ramp, Phase.Drain],
            Read("time,response_ms,active_sessions\n2026-03-04 10:00,1,1\n2026-03-04 10:01,1,2\n2026-03-04 10:02,9,1\n")
                .Responses.Select(response => response.Phase)
        );

    [Fact]
    public void Without_a_load_column_the_load_comes_from_time_and_session()
    {
        var run = new QueueingModel { ProbeShare = 0.5 }.Ramp(seed: 1);
        var rows = run.Responses.Select(response =>
            $"{DateTime.UnixEpoch.AddMilliseconds(response.AtMs):O},user{response.Session},{response.Ms:0.0}"
        );
        var inferred = RunAnalysis.Analyze(Read(string.Join('\n', rows.Prepend("time,session,response_ms"))));
        Assert.InRange(inferred.Capacity.Sessions!.Value / RunAnalysis.Analyze(run).Capacity.Sessions!.Value, 0.93, 1);
    }

    [Fact]
    public void Numbers_survive_either_decimal_mark() =>
        Gen.Select(Gen.Int[0, 99_999_999].Array[1, 20], Gen.Bool, Gen.OneOfConst("0.00", "#,0.00"))
            .Check(sample =>
            {
                var (hundredths, comma, format) = sample;
                var cells = hundredths
                    .Select(value => (value / 100.0).ToString(format))
                    .Select(cell => comma ? cell.Replace(',', '_').Replace('.', ',').Replace('_', '.') : cell);
                Assert.Equal(
                    hundredths.Select(value => value / 100.0),
                    Read("response_ms;active_sessions\n" + string.Concat(cells.Select(cell => $"{cell};1\n")))
                        .Responses.Select(r => r.Ms)
                );
            });

    [Fact]
    public void Any_text_is_read_or_refused_and_never_crashes()
    {
        var noise = Gen.String[Gen.Char["0123456789,,,;.\n\n\r\"-:/eT \0"], 0, 60];
        // Noise alone is nearly always refused, and would never reach the analysis.
        var soundRow = Gen.Select(Gen.Int[1, 5000], Gen.Int[1, 50], (ms, load) => $"{ms},{load}\n");
        var rows = Gen.Frequency((9, soundRow), (1, noise)).Array[1, 12].Select(string.Concat);
        var files = Gen.OneOf(noise, rows).Select(text => $"response_ms,active_sessions\n{text}");

        var read = files.Draw(600).Count(file => Damage.IsRead(file, text => RunAnalysis.Analyze(Read(text))));

        Assert.InRange(read, 120, 500);
    }

    private Run Read(string text) => ResponsesCsv.Read(_scratch.Write("r.csv", text));
}
