using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Launching;
using Harness.Protocol;
using Harness.Protocol.Workloads;

namespace Harness.Control.Scenarios;

public sealed record WorkloadShare
{
    [Description("The path of a workload file, or the workload itself."), Required]
    public Workload Workload { get; init; } = new();

    [Description("Its share of the sessions, as a weight relative to the other workloads."), Range(0.001, 1000)]
    public double Weight { get; init; } = 1;
}

/// <summary>
/// Assigns workloads to sessions so that the shares hold at every load, and not only at the end of the ramp.
/// </summary>
internal sealed class WorkloadMix(Scenario scenario)
{
    private readonly IReadOnlyList<WorkloadShare> _shares = scenario.Mix ?? [new() { Workload = scenario.Workload }];
    private readonly List<(Workload Workload, int FirstStep)> _assigned = [];
    private readonly int[] _counts = new int[scenario.Mix?.Count ?? 1];

    /// <summary>Refuses a scenario with a workload that its target cannot run.</summary>
    /// <returns>The workloads' names.</returns>
    public static string Require(Scenario scenario) =>
        Require(scenario.Workloads, runsHere: scenario.Target.Connector == ConnectorKind.Local);

    /// <summary>Fails now on what would fail in every session.</summary>
    /// <returns>The workloads, in words.</returns>
    public static string Require(IReadOnlyList<Workload> workloads, bool runsHere)
    {
        foreach (var workload in workloads)
        {
            if (WhyItCannotRun(workload, runsHere) is { } why)
                throw new BadInputException($"The workload {workload.Name} {why}");
        }

        return string.Join(", ", workloads.Select(workload => workload.Name));
    }

    /// <summary>A stored run does not say which session had which workload, so this order must never change.</summary>
    /// <param name="session">The session's number, counted from 1.</param>
    public (Workload Workload, int FirstStep) For(int session)
    {
        while (_assigned.Count < session)
            AssignNext();
        return _assigned[session - 1];
    }

    private void AssignNext()
    {
        // The next session gets the workload that is furthest behind its share.
        var next = Enumerable.Range(0, _shares.Count).MinBy(i => (_counts[i] + 0.5) / _shares[i].Weight);
        var workload = _shares[next].Workload;

        // A workload's sessions start in turn at its first step and at each of its entries.
        var entries = workload.Steps.Select((step, i) => step.Entry ? i : 0).Distinct().ToList();
        var firstStep = entries[_counts[next] % entries.Count];

        _counts[next]++;
        _assigned.Add((workload, firstStep));
    }

    private static string? WhyItCannotRun(Workload workload, bool runsHere)
    {
        var runsOnLinux = runsHere && !OperatingSystem.IsWindows();
        if (!runsOnLinux)
        {
            var lacksFlaui = workload.Driver == DesktopDriver.Flaui && !HasFlaui();
            return lacksFlaui ? $"needs FlaUI. {Workload.WithoutFlaui}" : null;
        }

        if (workload.AllSteps().Any(step => step.Registry is not null))
            return "has registry steps, which need Windows. Run it on a Windows session host.";
        if (!Display.IsPresent && workload.AllSteps().Any(step => step.IsOnDesktop()))
        {
            return "has desktop steps, and there is no desktop here (DISPLAY is not set). "
                + "Run it in an X11 session, or on Windows.";
        }
        return null;
    }

    private static bool HasFlaui()
    {
        string[] folders = [AppContext.BaseDirectory, LaunchSetup.WindowsAgentFolder];
        return folders.Any(folder => File.Exists(Path.Combine(folder, $"{Workload.FlauiLibrary}.dll")));
    }
}
