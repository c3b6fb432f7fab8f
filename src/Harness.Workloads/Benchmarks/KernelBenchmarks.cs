using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using Harness.Protocol.Workloads;
using Microsoft.Win32;

namespace Harness.Workloads.Benchmarks;

/// <summary>What mitigations make dearer: crossing into the kernel, and the things that do so most.</summary>
internal static partial class KernelBenchmarks
{
    private const int Calls = 10_000;
    private const int Values = 1000;

    /// <summary>
    /// Times are for a million calls. The control takes the same way into a library, and stays out of the kernel.
    /// </summary>
    public static IEnumerable<(string, double)> SystemCalls(Benchmark benchmark)
    {
        double MsForMillion(Func<int> call)
        {
            var roundMs = benchmark.Ms(() =>
            {
                for (var i = 0; i < Calls; i++)
                    call();
            });
            return 1e6 / Calls * roundMs;
        }

        static (TimeSpan All, TimeSpan Privileged) CpuUsed()
        {
            using var self = Process.GetCurrentProcess();
            return (self.TotalProcessorTime, self.PrivilegedProcessorTime);
        }

        Func<int> systemCall = OperatingSystem.IsWindows()
            ? () => NtQueryTimerResolution(out _, out _, out _)
            : getppid;
        Func<int> libraryCall = OperatingSystem.IsWindows() ? GetCurrentThreadId : () => abs(1);

        var before = CpuUsed();
        yield return ("syscall_ms", MsForMillion(systemCall));
        var after = CpuUsed();

        var privilegedPercent = 100 * (after.Privileged - before.Privileged) / (after.All - before.All);
        yield return ("syscall_privileged_percent", privilegedPercent);
        yield return ("user_mode_control_ms", MsForMillion(libraryCall));
    }

    public static IEnumerable<(string, double)> Registry(Benchmark benchmark, Action<string> skipped)
    {
        if (!OperatingSystem.IsWindows())
        {
            skipped("The registry was not measured, because only Windows has one.");
            return [];
        }

        if (!Environment.IsPrivilegedProcess)
            skipped("HKLM was not measured, because that needs an administrator.");
        return
        [
            .. Hive(benchmark, "hkcu", Microsoft.Win32.Registry.CurrentUser),
            .. Environment.IsPrivilegedProcess ? Hive(benchmark, "hklm", Microsoft.Win32.Registry.LocalMachine) : [],
        ];
    }

    public static IEnumerable<(string, double)> ProcessStart(Benchmark benchmark, IReadOnlyList<string> application)
    {
        void StartAndWait()
        {
            using var process = Process.Start(application[0], application.Skip(1));
            process.WaitForExit();
        }

        return [("process_start_ms", benchmark.Ms(StartAndWait))];
    }

    [SupportedOSPlatform("windows")]
    private static (string, double)[] Hive(Benchmark benchmark, string name, RegistryKey hive)
    {
        using var key = new TemporaryRegistryKey(hive);
        return
        [
            ($"registry_{name}_write_ms", benchmark.Ms(() => key.Do(RegistryWork.Create, Values, default))),
            ($"registry_{name}_read_ms", benchmark.Ms(() => key.Do(RegistryWork.Read, Values, default))),
        ];
    }

    [LibraryImport("ntdll")]
    private static partial int NtQueryTimerResolution(out uint most, out uint least, out uint current);

    [LibraryImport("kernel32")]
    private static partial int GetCurrentThreadId();

    [LibraryImport("libc")]
    private static partial int getppid();

    [LibraryImport("libc")]
    private static partial int abs(int number);
}
