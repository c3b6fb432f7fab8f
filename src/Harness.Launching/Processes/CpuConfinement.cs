using System.Diagnostics;
using Harness.Protocol;

namespace Harness.Launching.Processes;

/// <summary>Keeps processes, and all that they start, on some of this machine's CPUs. It needs no privileges.</summary>
internal sealed class CpuConfinement
{
    private const int BitsInMask = 64;

    private readonly int[] _cpus;

    public CpuConfinement(int count)
    {
        var mask = OwnCpus()
            ?? throw new BadInputException("target.cpus works on Linux and Windows only. Remove it to use every CPU.");
        var allowed = Enumerable.Range(0, BitsInMask).Where(cpu => (mask & (1L << cpu)) != 0).ToList();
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

    /// <returns>A bit for each CPU that this process may use; null where the system does not tell.</returns>
    private static long? OwnCpus()
    {
        using var self = Process.GetCurrentProcess();
        return OperatingSystem.IsLinux() || OperatingSystem.IsWindows() ? self.ProcessorAffinity : null;
    }

    /// <summary>A text that is the same for all threads of one core. Only Linux tells which those are.</summary>
    private static string CoreOf(int cpu)
    {
        var siblings = $"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list";
        return File.Exists(siblings) ? File.ReadAllText(siblings) : $"{cpu}";
    }
}
