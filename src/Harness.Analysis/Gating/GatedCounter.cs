using System.Reflection;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Gating;

/// <summary>A counter as a gate names it, which is how <c>compare</c> does: physical.cpu.utilization.</summary>
public sealed record GatedCounter(string Name, MachineRole Role, string Metric)
{
    private static readonly MachineRole[] Roles =
    [
        MachineRole.SessionHost,
        MachineRole.PhysicalHost,
        MachineRole.VirtualMachine,
    ];

    public static IReadOnlyList<GatedCounter> All { get; } =
    [
        .. from role in Roles
        from constant in typeof(Metrics).GetFields(BindingFlags.Public | BindingFlags.Static)
        let metric = constant.GetValue(null) as string
        where metric is not null && Counter.Named(metric).Better is not null
        select new GatedCounter(Counter.FigureOf(role, metric).Metric, role, metric),
    ];

    /// <summary>Its limit is then given as a share.</summary>
    public bool IsPercentage => Counter.Named(Metric).Unit == "%";

    internal static GatedCounter Named(string name) =>
        All.FirstOrDefault(counter => counter.Name == name) ?? new GatedCounter(name, MachineRole.SessionHost, name);
}
