using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Farms;

/// <summary>
/// The physical host and the VMs of a configuration's runs. What the machines do not agree on is absent.
/// </summary>
internal sealed record TestedMachines(Basis Basis, HostModel Host)
{
    /// <summary>A guest reports a little less memory than its VM has.</summary>
    public const double MemoryTolerance = 0.05;

    private const double BytesInGb = 1 << 30;

    public static TestedMachines None { get; } = new(Basis.Assumed, new HostModel());

    private double? VmsPerHost { get; init; }

    private double? Vcpus { get; init; }

    private double? MemoryGb { get; init; }

    private bool IsPool { get; init; }

    public static TestedMachines Of(Configuration configuration)
    {
        var runs = configuration.WithCapacity.FindAll(run => run.Result is not null);

        // Memory comes back in whole gigabytes, though its fact is in megabytes.
        double? Agreed(MachineRole role, string fact) =>
            Only(
                from run in runs
                from machine in run.Result!.Run.Machines
                where machine.Role == role && machine.Facts.ContainsKey(fact)
                select double.TryParse(machine.Facts[fact], out var number) ? Rounded(fact, number) : (double?)null
            );

        var basis = configuration.Valid.Any(run => run.Simulated) ? Basis.Simulated : Basis.Measured;
        var host = new HostModel
        {
            Cores = (int?)Agreed(MachineRole.PhysicalHost, Facts.Cores),
            Memory = (long?)(Agreed(MachineRole.PhysicalHost, Facts.MemoryMb) * BytesInGb),
        };
        var isPool = runs.Exists(run => DesktopPool.IsPool(run.Result!.Run.Sessions, run.Result.Run.Setup.PoolSize));
        return new TestedMachines(basis, host)
        {
            IsPool = isPool,
            VmsPerHost = isPool ? null : Only(runs.Select(SessionHostsPerHost)),
            Vcpus = Agreed(MachineRole.SessionHost, Facts.Cpus),
            MemoryGb = Agreed(MachineRole.SessionHost, Facts.MemoryMb),
        };
    }

    /// <summary>What the farm's file gives wins, and is marked as assumed unless the runs say the same.</summary>
    public VmLayout LayoutWith(VmModel given) =>
        new(
            IsPool ? null : Known(given.PerHost, VmsPerHost),
            Known(given.Vcpus, Vcpus),
            Known(GigabytesOf(given), MemoryGb),
            IsPool
        );

    public Finding? Contradiction(string persona, VmModel given)
    {
        var differences = new List<string>();
        if (IsPool && given.PerHost is not null)
            differences.Add("one desktop for each user, so vm.per_host is not used");
        if (Differ(given.PerHost, VmsPerHost, tolerance: 0))
            differences.Add($"{Say.Number(VmsPerHost)} VMs on a host in place of {given.PerHost}");
        if (Differ(given.Vcpus, Vcpus, tolerance: 0))
            differences.Add($"{Say.Number(Vcpus)} vCPUs in place of {given.Vcpus}");
        if (Differ(GigabytesOf(given), MemoryGb, MemoryTolerance))
            differences.Add($"{Say.Number(MemoryGb)} GB in place of {Say.Number(GigabytesOf(given))}");
        if (differences.Count == 0)
            return null;

        return Finding.Warning(
            "vms-differ",
            $"Persona {persona} was tested with {Say.All(differences)}. The capacity depends on that layout.",
            "Test with the VMs that the farm will have."
        ) with
        {
            Doubt = "it was tested with other VMs",
        };
    }

    private KnownFigure? Known(double? given, double? tested)
    {
        if (given is { } assumed && assumed != tested)
            return new KnownFigure(assumed, Basis.Assumed);
        return tested is { } measured ? new KnownFigure(measured, Basis) : null;
    }

    private static bool Differ(double? given, double? tested, double tolerance) =>
        given is { } ours && tested is { } theirs && Math.Abs(ours - theirs) > tolerance * ours;

    private static double? GigabytesOf(VmModel vm) => vm.Memory / BytesInGb;

    /// <summary>Memory becomes whole gigabytes, in which clones agree.</summary>
    private static double Rounded(string fact, double number) =>
        fact == Facts.MemoryMb ? Math.Ceiling(number / 1024) : number;

    private static double? SessionHostsPerHost(Replicate run)
    {
        var sessionHosts = run.Result!.Run.HostsBySession().Values.Distinct().Count();
        return sessionHosts == 0 ? null : (double)sessionHosts / run.PhysicalHosts;
    }

    private static double? Only(IEnumerable<double?> values) => values.Distinct().ToList() is [var only] ? only : null;
}
