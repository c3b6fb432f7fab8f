using CsCheck;
using Harness.Analysis.Comparisons;
using Harness.Control.Studies;
using Harness.Protocol;
using ResultJson = Harness.Reporting.Data.Json;

namespace Harness.Tests.Control;

public sealed class StudySourceTests : IDisposable
{
    private const string Clean =
        "configuration,run,capacity,logon_ms\na,1,100.5,1200\na,2,102,1250.5\na,3,99,1190\nb,1,80,2400\nb,2,81.5,2390\nb,3,79,2500\n";
    private const string Responses = "active_sessions,response_ms\n1,800\n2,{0}\n";

    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData(
        "Results of March;;;\r\n;;;\r\nConfiguration;Run;Capacity;Logon (ms)\r\na;1;100,5;1.200\r\na;2;102;1.250,5\r\n;;;\r\nA;3;99;1.190\r\nb;1;80;2.400\r\nb;2;81,5;2.390\r\nb;3;79;2.500\r\n"
    )]
    [InlineData(
        "Configuration\nconfiguration\trun\tcapacity\tlogon_ms\ttested on\tby\na\t1\t100.5\t1200\t1.3.2026\tme\nb\t1\t80\t2400\na\t2\t102\t1250.5\nb\t2\t81.5\t2390\na\t3\t99\t1190\nb\t3\t79\t2500\nb\tAverage\t80.2\t2430\nTotal\t12\t542\t10930.5\n"
    )]
    public void A_results_CSV_as_Excel_saves_it_gives_the_same_answer_as_a_clean_one(string saved)
    {
        var clean = Compare(Clean);
        Assert.Equal([Verdict.Worse, Verdict.Worse], clean.Comparisons.Select(figure => figure.Verdict));
        Assert.Equal(ResultJson.Of(clean.Comparisons), ResultJson.Of(Compare(saved).Comparisons));
    }

    [Theory]
    [InlineData("configuration,run,capacity\n", "no runs under the header")]
    [InlineData("configuration,run\na,1\n", "needs a column of numbers")]
    [InlineData("configuration,run,capacity\na,1,5\n,2,6\n", ":3: 'configuration' is empty")]
    [InlineData("configuration,run,capacity\na,1,5\na,1,6\n", ":3: run '1' of 'a' is listed twice")]
    [InlineData("configuration,run,capacity\na,1,5\na,2,failed\n", ":3: 'failed' in column 'capacity' is not a number")]
    [InlineData("configuration,run,capacity,logon\na,1,5,900 ms\n", ":2: '900 ms' in column 'logon' is not a number")]
    [InlineData("configuration;run;capacity\na;1;1.250\n", "may have a decimal mark or a thousands separator")]
    public void An_unclear_results_CSV_gets_a_message_that_names_the_cause(string text, string expected) =>
        Assert.Contains(expected, Assert.Throws<BadInputException>(() => Compare(text)).Message);

    [Theory]
    [InlineData("VSI max", null, Verdict.Worse)]
    [InlineData("CPU score", null, Verdict.Worse)]
    [InlineData("Baseline", null, Verdict.Better)]
    [InlineData("logons per minute", null, null)]
    [InlineData("latency score", null, null)]
    [InlineData("watts", null, null)]
    [InlineData("Watts", "watts", Verdict.Better)]
    public void A_verdict_needs_to_know_which_way_is_better(string column, string? lower, Verdict? verdict)
    {
        var comparison = Compare(
            Clean.Replace("capacity", column),
            new StudyOptions { Directions = StudySource.Directions([], lower is null ? [] : [lower]) }
        );
        Assert.Equal(verdict, comparison.Comparisons[0].Verdict);
        Assert.Equal(verdict is null, comparison.Findings.Any(finding => finding.Id == "unknown-direction"));
    }

    [Fact]
    public void At_least_in_a_cell_is_a_lower_bound_and_not_a_value() =>
        Assert.Equal(
            (3, false),
            Compare(Clean + "b,4,>= 150,2400\n") is var comparison
                ? (comparison.Comparisons[0].Runs, comparison.Configurations[1].Capacity.Reached)
                : default
        );

    [Fact]
    public void Another_configuration_can_be_the_reference() =>
        Assert.Equal(Verdict.Better, Compare(Clean, new StudyOptions { Reference = "B" }).Comparisons[0].Verdict);

    [Fact]
    public void Arguments_group_runs_and_name_them()
    {
        string File(string name, int ms) => _scratch.Write(name, Responses.Replace("{0}", $"{ms}"));
        var one = File("x/responses.csv", 801);
        var two = File("y/responses.csv", 802);
        var odd = File("a=b,c.csv", 803);
        var study = StudySource.Open([$"=cmd()={one},{two},{one}", one, two, odd], new StudyOptions());
        Assert.Equal(
            [("=cmd()", 2), (one, 1), (two, 1), ("a=b,c", 1)],
            study.Configurations.Select(configuration => (configuration.Name, configuration.Valid.Count))
        );
        Assert.Contains("same data", study.Configurations[0].Runs[2].LeftOut);
    }

    [Fact]
    public void Any_results_are_compared_or_refused_and_never_crash()
    {
        var row = Gen.Select(
            Gen.OneOfConst("a", "b", "c"),
            Gen.OneOfConst("1", "2", "2.5", "0", "-1", "", ">3", "1e300", "1e-300", "n/a", "7", "7"),
            Gen.OneOfConst("5", "", "6", "0"),
            (name, capacity, baseline) => $"{name},{capacity},{baseline}\n"
        );
        var files = row.Array[0, 12].Select(rows => $"configuration,capacity,baseline\n{string.Concat(rows)}");

        var compared = files.Draw(250).Count(file => Damage.IsRead(file, text => ResultJson.Of(Compare(text))));

        Assert.InRange(compared, 170, 249);
    }

    private Comparison Compare(string text, StudyOptions? options = null) =>
        StudyAnalysis.Compare(StudySource.Open([_scratch.Write("r.csv", text)], options ?? new StudyOptions()));
}
