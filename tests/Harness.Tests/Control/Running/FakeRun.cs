using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Control.Experiments;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Reporting;

namespace Harness.Tests.Control.Running;

/// <summary>Whole runs of three fake sessions on fake time, with a real store, endpoint, report and restore hook.</summary>
internal sealed class FakeRun : IDisposable
{
    private const string Scenario = """
        name: fake
        target: { connector: command, client: [sh] }
        workload: { steps: [think: 1s] }
        baseline: { probes: 3, warm_up: 0 }
        ramp: { sessions: 3, over: 2s, hold: 4s }
        limits: { silent_after: 1h }
        timeouts: { connect: 1h, session_start: 1h, workload_ready: 1h, shell: 0s, logoff: 1h }
        controller: { listen: '127.0.0.1:0', identity: identity, patience: 1h }
        experiment: { settle: 0s }
        hooks: { restore: [touch, restored] }
        """;

    private Action? _underLoad;

    public FakeRun() =>
        Dependencies = new RunDependencies
        {
            OpenLauncher = Open,
            Estimate = follower => Time.Holding(() => new RunDependencies().Estimate(follower)),
        };

    public Scratch Scratch { get; } = new();

    public PacedTime Time { get; } = new();

    public string Folder => Scratch["out"];

    public List<string> Settings { get; } = [];

    public RunDependencies Dependencies { get; set; }

    public Func<Func<Action<RunStatus>, Task<Run>>, Task<Run>> Watch { get; set; } = run => run(_ => { });

    /// <summary>Gets each run's launcher, before it is used.</summary>
    public Action<FakeLauncher> Arrange { get; set; } = _ => { };

    /// <summary>Is called whenever time has passed.</summary>
    public Action EachStep { get; set; } = () => { };

    public List<FakeLauncher> Launchers { get; } = [];

    /// <summary>That of the latest run.</summary>
    public FakeLauncher? Launcher { get; private set; }

    /// <summary>Drawing takes most of a run's CPU time. Without it, the report is composed and its file is empty.</summary>
    public bool DrawsReport { get; init; } = true;

    public List<RunResult> Reported { get; } = [];

    /// <summary>All three sessions have come to work.</summary>
    public bool IsLoaded { get; private set; }

    public bool IsRestored => File.Exists(Scratch["restored"]);

    /// <summary>The hold is then longer than a test waits, so only a fault can end the run.</summary>
    public void UnderLoad(Action inject)
    {
        Settings.Add("ramp.hold=24h");
        _underLoad = inject;
    }

    public async Task<RunResult> SingleAsync()
    {
        var running = Task.Run(() => SingleRun.RunAsync(Plan(), Folder, Context()));
        await Time.PassUntilAsync(running, Step);
        return (await running).Result;
    }

    public Task ExperimentAsync() =>
        Time.PassUntilAsync(Task.Run(() => Experiment.RunAsync(Plan(), Folder, Context())), Step);

    public Plan Plan() =>
        ScenarioFile.Load(Scratch.Write("fake.yaml", Scenario), Settings) with
        {
            RecordFolder = Scratch["applied"],
        };

    public void Dispose()
    {
        foreach (var folder in Launchers.Select(launcher => launcher.Infrastructure.Scratch).Where(Directory.Exists))
            Directory.Delete(folder, recursive: true);
        Scratch.Dispose();
    }

    private RunContext Context() => new(Time, default, _ => { }, Watch, WriteReport) { Dependencies = Dependencies };

    private void WriteReport(RunResult result, string folder)
    {
        var report = Report.Of(result);
        if (DrawsReport)
            report.WriteInto(folder);
        else
            File.WriteAllText(Path.Combine(folder, Report.FileName), "");
        Reported.Add(result);
    }

    private FakeLauncher Open(RunInfrastructure infrastructure)
    {
        var launcher = new FakeLauncher(infrastructure, Time);
        Arrange(launcher);
        Launchers.Add(launcher);
        Launcher = launcher;
        return launcher;
    }

    private void Step()
    {
        Launcher?.Beat();
        EachStep();
        if (IsLoaded || Launcher?.Working != 3)
            return;
        IsLoaded = true;
        _underLoad?.Invoke();
    }
}
