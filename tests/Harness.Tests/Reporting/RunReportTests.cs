using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Monitoring;
using Harness.Protocol.Workloads;
using Harness.Reporting;
using Harness.Tests.Analysis;

namespace Harness.Tests.Reporting;

public sealed class RunReportTests
{
    [Fact]
    public void Users_text_stays_text_in_the_page_and_in_the_export()
    {
        const string Hostile = "=cmd(\"<script>\",{{ version }})";
        var run = Synthetic.Ramp().With(_ => true, session => session with { User = Hostile, Host = Hostile });
        var result = RunAnalysis.Analyze(
            run with
            {
                Name = Hostile,
                Steps = [.. run.Steps.Select(step => step with { Name = Hostile })],
            }
        );
        var html = Report.Of(result).Html();
        Assert.DoesNotContain("<script", html);
        Assert.Contains("<h1>=cmd(&quot;&lt;script&gt;&quot;,{{ version }})</h1>", html);

        using var scratch = new Scratch();
        Export.Of(result).WriteCsv(scratch.Root);
        Assert.StartsWith(
            "1,\"'=cmd(\"\"<script>\"\",{{ version }})\",",
            File.ReadLines(scratch["sessions.csv"]).ElementAt(1)
        );
    }

    [Fact]
    public void An_export_reads_back_to_the_same_result_and_stays_marked_as_simulated()
    {
        using var scratch = new Scratch();
        var result = RunAnalysis.Analyze(new QueueingModel().Ramp(seed: 3) with { Started = DateTimeOffset.UnixEpoch });
        Export.Of(result).WriteCsv(scratch.Root);
        var again = RunAnalysis.Analyze(ResponsesCsv.Read(scratch["responses.csv"]));
        Assert.Equal(result.Capacity, again.Capacity);
        Assert.Equal(result.BaselineMs!.Value, again.BaselineMs!.Value, 1e-3);
        Assert.StartsWith("Simulated: ", again.Answer);
        Assert.Contains("no real host was measured", Report.Of(again).Html());
    }

    [Fact]
    public void An_export_keeps_the_host_of_each_response()
    {
        using var scratch = new Scratch();
        var run = new SyntheticHold(4, Hours: 0.1)
            .Make()
            .With(_ => true, session => session with { Host = $"rds{session.Number % 2}" });
        Export.Of(RunAnalysis.Analyze(run)).WriteCsv(scratch.Root);

        var hosts = ResponsesCsv.Read(scratch["responses.csv"]).HostsBySession();

        Assert.Equal(["rds0", "rds0", "rds1", "rds1"], hosts.Values.Order());
    }

    [Theory]
    [InlineData("office", true)]
    [InlineData(Workload.Nameless, false)]
    public void The_subtitle_names_a_workload_that_has_a_name(string name, bool isNamed) =>
        Assert.Equal(
            isNamed,
            Report
                .Of(RunAnalysis.Analyze(Synthetic.Ramp().WithSetting("workload.name", name)))
                .Html()
                .Contains($"workload {name} ", StringComparison.Ordinal)
        );

    [Theory]
    [InlineData(0.3711, "within 1 ms of")]
    [InlineData(-12.2, "within 13 ms of")]
    public void A_clock_is_said_to_be_within_whole_milliseconds(double offsetMs, string expected) =>
        Assert.Contains(
            expected,
            Report
                .Of(
                    RunAnalysis.Analyze(
                        Synthetic.Ramp() with
                        {
                            Machines =
                            [
                                new(
                                    "host",
                                    MachineRole.SessionHost,
                                    offsetMs,
                                    new Dictionary<string, string> { ["os"] = "any" }
                                ),
                            ],
                        }
                    )
                )
                .Html()
        );

    [Fact]
    public void A_run_without_data_still_gets_a_report() =>
        Assert.Contains(
            "measured too little",
            Report.Of(RunAnalysis.Analyze(new Run { Name = "empty", Timeline = new Timeline() })).Html()
        );
}
