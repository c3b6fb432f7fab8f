using System.Diagnostics;
using Harness.Protocol;

namespace Harness.Launching.Processes;

/// <summary>Keeps processes, and all that they start, on some of this machine's CPUs. It needs no privileges.</summary>
internal sealed class CpuConfinement
{
    private readonly int[] _cpus;

    public CpuConfinement(int count)
    {
        var mask = OwnCpus()
            ?? throw new BadInputException("target.cpus works on Linux and Windows only. Remove it to use every CPU.");
        var allowed = Enumerable.Range(0, 64).Where(cpu => ((mask >> cpu) & 1) != 0).ToList();
        if (count > allowed.Count)
        {
            throw new BadInputException(
                $"target.cpus is {count}, but only {allowed.Count} can be used on this machine."
            );
        }

        // Separate cores before second threads, and from the top down, since CPU 0 serves most interrupts.
        _cpus =
        [
            .. allowed
                .OrderDescending()
                .GroupBy(CoreOf)
                .SelectMany(core => core.Select((cpu, thread) => (cpu, thread)))
                .OrderBy(choice => choice.thread)
                .Take(count)
                .Select(choice => choice.cpu),
        ];
    }

    public ChildProcess Start(IReadOnlyList<string> command, IReadOnlyDictionary<string, string?> environment)
    {
        // Linux confines threads, not processes, so it has to happen before the program starts its first.
        if (!OperatingSystem.IsWindows())
            return ChildProcess.StartClient(["taskset", "-c", string.Join(',', _cpus), .. command], environment);
        var child = ChildProcess.StartClient(command, environment);
        child.Process.ProcessorAffinity = (nint)_cpus.Sum(cpu => 1L << cpu);
        return child;
    }

    private static long? OwnCpus()
    {
        using var self = Process.GetCurrentProcess();
        return OperatingSystem.IsLinux() || OperatingSystem.IsWindows() ? self.ProcessorAffinity : null;
    }

    private static string CoreOf(int cpu) =>
        $"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list" is var siblings && File.Exists(siblings)
            ? File.ReadAllText(siblings)
            : $"{cpu}";
}
