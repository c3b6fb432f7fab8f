using Harness.Analysis.Comparisons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Sizing;
using Harness.Control.Experiments;
using Harness.Control.Ingest;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Control.Studies;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Microsoft.Extensions.Time.Testing;

namespace Harness.Tests.Control;

/// <summary>Nights on a small modelled host, from the scenario to the verdict.</summary>
public sealed class AutomaticExperimentTests : IDisposable
{
    private readonly Scratch _scratch = new();
    private readonly List<string> _lines = [];
    private readonly List<RunResult> _runs = [];

    private string Folder => _scratch["night"];

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public async Task A_night_finds_its_guess_keeps_virtual_time_and_has_only_the_rules_verdict()
    {
        await RunAsync(["dwell.guess=", "configurations.b.model.speed=2", "experiment.within=12h"]);

        var comparison = Compare(new StudyOptions());
        var decision = comparison.Configurations[1].Decision!;
        var capacity = CapacityOf(comparison);
        Assert.Equal((Verdict.Better, 0.005, decision.Low), (capacity.Verdict, capacity.Level, capacity.Low));
        Assert.Contains("99.5% interval", comparison.Configurations[1].Answer);
        Assert.Equal(
            "b",
            FarmSizing.Size(comparison.Study, new SizingPlan(), margin: 0.5).Recommendation!.Configuration
        );
        Assert.DoesNotContain(comparison.Findings, finding =>
            finding.Id is "mixed-configuration" or "different-launch-rate"
        );

        Assert.Equal(TestKind.Ramp, _runs[0].Test);
        Assert.Equal((1, 2, 2), (FormatOf("00-guess"), FormatOf("01-a"), Journal.Read(Folder).Format));
        var compared = comparison.Study.Configurations.SelectMany(each => each.Results);
        Assert.Equal([TestKind.Dwell], compared.Select(run => run.Test).Distinct());
        Assert.Equal(_runs[1].Capacity.Sessions!.Value, _runs[2].Dwell!.Guess, 0.06);

        var lengths = _runs.ConvertAll(run =>
            TimeSpan.FromMilliseconds(run.Run.Timeline!.EndMs) + TimeSpan.FromMinutes(27)
        );
        Assert.Equal(lengths[0].TotalSeconds, (_runs[1].Started - _runs[0].Started)!.Value.TotalSeconds, 1.0);
        Assert.Equal(lengths.Sum(length => length.TotalHours), comparison.Experiment!.Hours, 0.001);

        var widened = StudyAnalysis.Compare(StudySource.Open([Folder], new StudyOptions { Margin = 0.5 }), margin: 0.5);
        Assert.Equal(capacity, CapacityOf(widened));
        Assert.Contains(widened.Findings, finding => finding.Id == "margin-is-fixed");

        AssertNoVerdict(Compare(new StudyOptions { Reference = "b" }));
        Assert.Null(Compare(new StudyOptions { ThresholdMs = 2000 }).Configurations[1].Decision);
        AssertNoVerdict(Compare(new StudyOptions(), $"a={Path.Combine(Folder, "01-a")}"));
    }

    [Fact]
    public async Task A_resumed_night_goes_on_where_it_was_and_a_finished_one_is_never_extended()
    {
        using var stop = new CancellationTokenSource();
        await RunAsync(["configurations.b.model.speed=0.99"], stopAfter: 7, stop);
        var before = Journal.Read(Folder);
        var unfinished = Compare(new StudyOptions());

        await Assert.ThrowsAsync<BadInputException>(() =>
            RunAsync(["configurations.b.model.speed=0.99", "experiment.margin=0.2"])
        );
        await RunAsync(["configurations.b.model.speed=0.99", "dwell.guess=15"]);
        var finished = File.ReadAllText(Path.Combine(Folder, Journal.FileName));
        await RunAsync(["configurations.b.model.speed=0.99", "experiment.within=100h"]);

        AssertNoVerdict(unfinished);
        Assert.Contains(unfinished.Findings, finding => finding.Id == StudySource.Incomplete);
        var after = Journal.Read(Folder);
        var looks = after.Automatic!.Rounds.Select(round => round.Looks["b"]).ToList();
        Assert.Equal(before.Automatic!.Rounds[2].Looks["b"], looks[2]);
        Assert.Equal([(3, 0.005), (4, 0.048)], looks.Skip(2).Select(look => (look.Round, look.Level)));
        Assert.InRange(after.Used, before.Used, TimeSpan.FromHours(7.5));
        Assert.Equal(_runs.Select(run => run.Started).Order(), _runs.Select(run => run.Started));
        Assert.Equal(finished, File.ReadAllText(Path.Combine(Folder, Journal.FileName)));
        Assert.Contains("is never extended", _lines[^1]);
    }

    [Fact]
    public async Task A_budget_too_short_for_three_rounds_is_kept_and_says_what_would_do()
    {
        await RunAsync(["experiment.within=2h"]);

        var comparison = Compare(new StudyOptions());
        Assert.Contains("gives no verdict", _lines[0]);
        Assert.Equal((2, Verdict.Inconclusive), (_runs.Count, comparison.Configurations[1].CapacityVerdict));
        Assert.Contains("more than this one took", comparison.Configurations[1].Answer);
    }

    [Fact]
    public async Task A_configurations_own_guess_is_used_first_and_corrected_without_a_retry()
    {
        await RunAsync(["repeats=1", "experiment.retries=0", "configurations.b.dwell.guess=45"]);

        Assert.Equal([true, false, true], _runs.Select(run => run.Valid));
        Assert.Equal(45, _runs[1].Dwell!.Guess);
        Assert.Equal(0.01, Compare(new StudyOptions()).Margin);
        Assert.Equal(_runs[1].Dwell!.Mean!.Value, _runs[2].Dwell!.Guess, 0.06);
    }

    [Theory]
    [InlineData("", "guess")]
    [InlineData("45", "try1")]
    public async Task A_single_dwell_keeps_the_run_that_gave_its_guess(string guess, string kept)
    {
        var plan = ScenarioFile.Load(Scenario(), [$"dwell.guess={guess}"], only: "a");

        var (result, _) = await SingleRun.RunAsync(plan, Folder, Context(default));

        Assert.Equal((true, TestKind.Dwell, 2), (result.Valid, result.Test, _runs.Count));
        Assert.Contains(result.Findings, finding => finding.Message.Contains($"earlier/{kept}"));
        Assert.True(File.Exists(Path.Combine(Folder, "earlier", kept, "run.db")));
        await Assert.ThrowsAsync<BadInputException>(() => SingleRun.RunAsync(plan, Folder, Context(default)));
    }

    [Fact]
    public void An_agent_that_cannot_pause_is_refused_already_for_the_ramp_that_finds_the_guess()
    {
        var ramp = ScenarioFile.Load(Repository.PathOf("scenarios/ab-cpus.yaml"), []).Scenario;
        var guessRamp = (ramp with { Test = TestKind.Dwell }).GuessRamp();
        MonitoredHost[] hosts = [new("rdsh-1", CanAnswer: true) { CanPause = false }];

        OldAgents.RequireNone(ramp, hosts);
        var refusal = Assert.Throws<RunFailedException>(() => OldAgents.RequireNone(guessRamp, hosts));

        Assert.Contains("rdsh-1 is too old to pause", refusal.Message);
        Assert.Contains(AgentNeeds.Of(guessRamp), need => need.Feature == AgentFeatures.Pause);
    }

    [Fact]
    public void Exported_dwells_get_no_verdict_against_rows_that_name_no_tool()
    {
        var ramps = _scratch.Write("ramps.csv", "configuration,run,capacity\nold,1,100\nold,2,101\nold,3,99\n");
        var rows = Enumerable.Range(1, 3).Select(run => $"new,{run},{110 + run},{Replicate.DwellTool}\n");
        var dwells = _scratch.Write("dwells.csv", $"configuration,run,capacity,tool\n{string.Concat(rows)}");

        var comparison = StudyAnalysis.Compare(StudySource.Open([ramps, dwells], new StudyOptions()));

        Assert.Null(comparison.Configurations[1].CapacityVerdict);
        Assert.Contains(comparison.Findings, finding => finding.Id == "different-test");
    }

    [Fact]
    public void A_guess_may_be_added_for_a_resume()
    {
        ExperimentFolder.Open(Folder, ScenarioFile.Load(Scenario(), ["dwell="])).Dispose();

        using var resumed = ExperimentFolder.Open(Folder, ScenarioFile.Load(Scenario(), []));

        Assert.Equal(["a", "b"], resumed.Journal.Order);
    }

    [Fact]
    public async Task A_killed_attempt_is_charged_and_the_time_until_the_resume_is_not()
    {
        var time = new FakeTimeProvider();
        var plan = ScenarioFile.Load(
            Repository.PathOf("scenarios/ab-cpus.yaml"),
            ["repeats=auto", "experiment.within=1h"]
        );
        using (var folder = ExperimentFolder.Open(Folder, plan))
        {
            await using var clock = new ExperimentClock(plan, folder, time);
            folder.Begin(place: 1);
            time.Advance(3 * ExperimentClock.SaveEvery);
            Assert.Equal(3 * ExperimentClock.SaveEvery, Journal.Read(Folder).Used);
        }

        time.Advance(TimeSpan.FromDays(1));
        using var again = ExperimentFolder.Open(Folder, plan);
        await using var resumed = new ExperimentClock(plan, again, time);

        Assert.Equal(3 * ExperimentClock.SaveEvery, resumed.Used);
    }

    private static FigureComparison CapacityOf(Comparison comparison) =>
        comparison.Comparisons.Single(figure => figure.Metric == Figure.CapacityMetric);

    private static void AssertNoVerdict(Comparison comparison)
    {
        Assert.NotNull(CapacityOf(comparison).Ratio);
        Assert.All(comparison.Comparisons, figure => Assert.Equal((null, null), (figure.Verdict, figure.Low)));
        Assert.Equal(comparison.Reference, comparison.Recommended);
    }

    private int FormatOf(string run) =>
        RunReader.Open(Path.Combine(Folder, run), db =>
            db.Query("PRAGMA user_version").Select(row => row.GetInt32(0)).First()
        );

    private Comparison Compare(StudyOptions options, params string[] more) =>
        StudyAnalysis.Compare(StudySource.Open([Folder, .. more], options));

    private string Scenario()
    {
        _scratch.Write(
            "night.yaml",
            """
            target: { connector: model }
            model: { cores: 2, vms: 1, vcpus: 2, boot_spread: 0.015, reset: 27m }
            test: dwell
            dwell: { guess: 14 }
            ramp: { sessions: 60 }
            repeats: auto
            experiment: { within: 7.5h, margin: 0.01 }
            configurations: { a: , b: }
            """
        );
        return _scratch["night.yaml"];
    }

    private RunContext Context(Interruption interruption) =>
        new(
            TimeProvider.System,
            interruption,
            _lines.Add,
            _ => throw new NotSupportedException(),
            (run, _) => _runs.Add(run)
        );

    private async Task RunAsync(string[] overrides, int? stopAfter = null, CancellationTokenSource? stop = null)
    {
        void StopInTime(RunResult result, string folder)
        {
            if (_runs.Count == stopAfter)
                stop!.Cancel();
        }

        var plan = ScenarioFile.Load(Scenario(), overrides) with { RecordFolder = _scratch["applied"] };
        var context = Context(new Interruption(stop?.Token ?? default, default));
        Assert.Empty(
            await Experiment.RunAsync(plan, Folder, context with { Finished = context.Finished + StopInTime })
        );
    }
}
