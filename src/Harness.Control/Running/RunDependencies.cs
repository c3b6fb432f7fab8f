using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Monitoring.VSphere;

namespace Harness.Control.Running;

/// <summary>The parts of a run that a test may replace, so as to make them fail.</summary>
internal sealed record RunDependencies
{
    /// <summary>Opens the launcher. It is null for the one that the scenario asks for.</summary>
    public Func<RunInfrastructure, ILauncher>? OpenLauncher { get; init; }

    /// <summary>Gives the results so far of the run in a folder.</summary>
    public Func<RunFollower, RunResult> Estimate { get; init; } =
        follower => RunAnalysis.Estimate(follower.ReadSoFar());

    public Func<EsxiHost, CancellationToken, Task<HostState>> PollHost { get; init; } =
        (host, cancel) => host.ReadAsync(cancel);

    public Func<string, Func<Task>, Task> PerformCleanUp { get; init; } = (_, work) => work();
}
