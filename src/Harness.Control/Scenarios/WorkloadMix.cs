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

    [Description("Its weight among the others."), Range(0.001, 1000)]
    public double Weight { get; init; } = 1;
}

/// <summary>Deals workloads to sessions so that the shares hold at every load, and not only at the end of the ramp.</summary>
internal sealed class WorkloadMix(Scenario scenario)
{
    private readonly IReadOnlyList<WorkloadShare> _shares = scenario.Mix ?? [new() { Workload = scenario.Workload }];
    private readonly List<(Workload Workload, int FirstStep)> _dealt = [];
    private readonly int[] _counts = new int[scenario.Mix?.Count ?? 1];

    /// <summary>Fails now on what would fail in every session.</summary>
    /// <returns>The workloads, in words.</returns>
    public static string Require(IReadOnlyList<Workload> workloads, bool runsHere)
    {
        string[] folders = [AppContext.BaseDirectory, LaunchSetup.WindowsAgentFolder];
        if (
            workloads.FirstOrDefault(workload => workload.Driver == DesktopDriver.Flaui) is { } needy
            && !folders.Any(folder => File.Exists(Path.Combine(folder, $"{Workload.FlauiLibrary}.dll")))
        )
        {
            throw new BadInputException($"The workload {needy.Name} needs FlaUI. {Workload.WithoutFlaui}");
        }

        if (
            runsHere
            && !OperatingSystem.IsWindows()
            && workloads.FirstOrDefault(workload =>
                workload.AllSteps().Any(step => step.IsOnDesktop() || step.Registry is not null)
            )
                is { } windows
        )
        {
            throw new BadInputException(
                $"The workload {windows.Name} has desktop or registry steps, which need Windows. Run it on a Windows session host."
            );
        }

        return string.Join(", ", workloads.Select(workload => workload.Name));
    }

    /// <param name="session">From 1.</param>
    public (Workload Workload, int FirstStep) For(int session)
    {
        while (_dealt.Count < session)
        {
            var next = Enumerable.Range(0, _shares.Count).MinBy(i => (_counts[i] + 0.5) / _shares[i].Weight);
            var entries = _shares[next].Workload.Steps.Select((step, i) => step.Entry ? i : 0).Distinct().ToList();
            _dealt.Add((_shares[next].Workload, entries[_counts[next]++ % entries.Count]));
        }
        return _dealt[session - 1];
    }
}
