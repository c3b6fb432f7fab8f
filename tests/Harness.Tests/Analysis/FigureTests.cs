using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Tests.Analysis;

public sealed class FigureTests
{
    private static readonly Run Usual = Synthetic.Ramp();

    private static readonly Dictionary<string, Run> Troubled = new()
    {
        ["not-reached"] = Synthetic.Ramp(knee: 99),
        ["short-overshoot"] = Synthetic.Ramp(knee: 49),
        ["too-few-responses"] = Usual with { Responses = [.. Usual.Responses.Where((_, i) => i % 20 == 0)] },
        ["stuck-sessions"] = Usual.With(number => number == 9, session => session.FrozenAt(460_000)),
        ["launcher-lag"] = Usual.With(
            number => number == 9,
            session => session with { DueMs = session.LaunchedMs - 6000 }
        ),
        ["launcher-overloaded"] = Usual with
        {
            Samples =
            [
                .. Usual.Samples,
                .. Usual.Samples.Select(sample => sample with { Role = MachineRole.Launcher }),
            ],
        },
        ["agent-overhead"] = Usual.With(_ => true, session => session with { AgentCpuPercent = 0.5 }),
        ["no-monitor"] = Usual with { Samples = [] },
        ["slow-baseline"] = Usual with { Responses = [new Response(2500, 1, 900, Phase.Baseline), .. Usual.Responses] },
        ["slow-from-the-start"] = Usual with { Setup = new RunSetup().WithThreshold(100) },
        ["interrupted"] = Usual with { Timeline = Usual.Timeline! with { End = RunEnd.Interrupted } },
        ["unfinished"] = Usual with { Timeline = Usual.Timeline! with { End = RunEnd.Unfinished } },
        ["some-steps-failed"] = Usual with
        {
            Steps = [.. Usual.Steps, new StepTiming(5000, 1, EventKind.Timer, "save", 1, Outcome.TimedOut)],
        },
        ["wide-interval"] = new Run
        {
            Name = "",
            Responses =
            [
                .. Enumerable.Range(0, 60).Select(i => new Response(i, 1, i < 30 ? 500 : 3000, Load: i < 30 ? 10 : 30)),
            ],
        },
    };

    public static TheoryData<string> FindingIds => [.. Troubled.Keys];

    [Theory]
    [MemberData(nameof(FindingIds))]
    public void Each_trouble_gets_its_finding(string id) =>
        Assert.Contains(id, RunAnalysis.Analyze(Troubled[id]).Findings.Select(finding => finding.Id));

    [Fact]
    public void Of_many_hosts_without_a_monitor_a_few_are_named_and_the_rest_are_counted()
    {
        var pool = Usual.With(_ => true, session => session with { Host = $"vdi{session.Number % 12:00}" });

        var findings = RunAnalysis.Analyze(pool with { Samples = [] }).Findings;

        Assert.StartsWith(
            "No monitor reported from vdi00, vdi01, vdi02, vdi03, vdi04 and 7 more, so",
            findings.Single(finding => finding.Id == "no-monitor").Message
        );
    }

    [Fact]
    public void Percentiles_are_those_of_NumPy()
    {
        var spread = Spread.Of(new List<double> { 15, 20, 35, 40, 50, 7 })!;
        Assert.Equal((6, 27.5, 50), (spread.Count, spread.Median, spread.Max));
        Assert.Equal(
            [45, 47.5, 49.5],
            [Math.Round(spread.P90, 9), Math.Round(spread.P95, 9), Math.Round(spread.P99, 9)]
        );
    }

    [Fact]
    public void Logons_are_split_into_stages_and_into_bands_of_load()
    {
        var result = RunAnalysis.Analyze(Usual);
        var logons = result.Logons!;
        Assert.Equal(
            (2000, 500, 1200, 300),
            (
                logons.TotalMs!.Median,
                logons.ConnectMs!.Median,
                logons.SessionStartMs!.Median,
                logons.WorkloadReadyMs!.Median
            )
        );
        Assert.Equal(
            (0, 6, 50),
            (
                result.LogonsByLoad[0].FromLoad,
                result.LogonsByLoad[0].ToLoad,
                result.LogonsByLoad.Sum(band => band.TotalMs!.Count)
            )
        );
    }

    [Fact]
    public void Each_host_is_judged_by_its_own_load()
    {
        var hosts = RunAnalysis
            .Analyze(Usual.With(number => number % 2 == 0, session => session with { Host = "other" }))
            .Hosts;
        Assert.Equal([("host", 25), ("other", 25)], hosts.Select(host => (host.Name, host.PeakLoad)));
        Assert.Equal(20.5, hosts[0].Capacity.Sessions!.Value, 0.1);
        Assert.Equal(91.1, hosts[0].Counters.Single().AtCapacity!.Value, 0.1);
        Assert.Null(hosts[1].ResponseMs);
    }

    [Theory]
    [InlineData(40, 40, true)]
    [InlineData(40, 41, false)]
    [InlineData(99, 50, true)]
    [InlineData(99, 51, false)]
    public void A_gate_on_capacity_passes_only_on_what_was_shown(int knee, double least, bool passed) =>
        Assert.Equal(
            passed,
            RunAnalysis
                .Analyze(
                    Synthetic.Ramp(knee: knee) with
                    {
                        Setup = new RunSetup { Gates = new Gates { MinCapacity = least } },
                    }
                )
                .Gates.Single()
                .Passed
        );

    [Fact]
    public void The_other_gates_check_their_own_figures()
    {
        var gates = new Gates
        {
            MaxBaseline = TimeSpan.FromMilliseconds(499),
            MaxLogonP95 = TimeSpan.FromSeconds(2),
            MaxStuck = 0,
            MaxFailed = 0,
        };
        var run = Usual.With(number => number == 50, session => session.Failed(SessionEnd.Refused)) with
        {
            Setup = new RunSetup { Gates = gates },
        };
        Assert.Equal(
            [(500, false), (2000, true), (0, true), (1, false)],
            RunAnalysis.Analyze(run).Gates.Select(gate => (gate.Value!.Value, gate.Passed))
        );
    }

    [Fact]
    public void Logons_that_timed_out_count_against_the_gate()
    {
        var run = Usual.With(
            number => number is >= 5 and <= 8,
            session => session.Failed(SessionEnd.TimedOut) with { EndedMs = session.LaunchedMs + 180_000 }
        );
        var gate = RunAnalysis
            .Analyze(run with { Setup = new RunSetup { Gates = new Gates { MaxLogonP95 = TimeSpan.FromSeconds(30) } } })
            .Gates.Single();
        Assert.Equal((180_000, false), (gate.Value, gate.Passed));
    }

    [Fact]
    public void A_probe_that_failed_halfway_is_no_fast_response()
    {
        var run = Synthetic.Ramp(knee: 99);
        run = run with
        {
            Responses =
            [
                .. run.Responses.Select(
                    (response, i) => i % 50 == 49 ? response with { Ms = 1, Outcome = Outcome.Failed } : response
                ),
            ],
        };
        Assert.Equal(500, RunAnalysis.Analyze(run).Hosts[0].ResponseMs!.Mean);
    }

    [Fact]
    public void A_run_without_responses_has_missing_figures_and_no_zeros()
    {
        var result = RunAnalysis.Analyze(new Run { Name = "", Timeline = new Timeline() });
        Assert.Equal((null, null, null), (result.BaselineMs, result.Capacity.Sessions, result.Vsimax.Sessions));
    }
}
