using System.ComponentModel;
using System.Diagnostics;

namespace Harness.Agent.Machine;

/// <summary>
/// Playwright's Node process, which a real user would not bring. The browser itself is part of the workload.
/// </summary>
internal sealed class BrowserDriver
{
    private const string Program = "node";

    private TimeSpan _cpuOfEarlier;
    private TimeSpan _cpuOfCurrent;

    /// <summary>0 while no such process runs.</summary>
    private int _processId;

    /// <summary>Call it when a browser has started.</summary>
    public void Find()
    {
        var id = OperatingSystem.IsLinux() ? LinuxKernel.Child(Program) : FindInWindowsSession();
        _cpuOfEarlier += _cpuOfCurrent;
        _cpuOfCurrent = TimeSpan.Zero;
        _processId = id ?? 0;
    }

    /// <returns>The CPU of all such processes so far, and the memory of the one that runs.</returns>
    public (TimeSpan Cpu, double Bytes) Read()
    {
        var bytes = _processId == 0 ? null : SampleCurrent();
        return (_cpuOfEarlier + _cpuOfCurrent, bytes ?? 0);
    }

    private static int? FindInWindowsSession()
    {
        if (!OperatingSystem.IsWindows())
            return null;

        using var self = Process.GetCurrentProcess();
        var nodes = Process.GetProcessesByName(Program);
        var id = Array.Find(nodes, node => node.SessionId == self.SessionId)?.Id;
        Array.ForEach(nodes, node => node.Dispose());
        return id;
    }

    /// <summary>Notes the CPU time of the process that runs.</summary>
    /// <returns>Its memory in bytes; null when it has ended.</returns>
    private double? SampleCurrent()
    {
        try
        {
            using var driver = Process.GetProcessById(_processId);
            _cpuOfCurrent = driver.TotalProcessorTime;
            return OperatingSystem.IsLinux() ? LinuxKernel.MemoryOf($"{_processId}") : driver.PrivateMemorySize64;
        }
        catch (Exception error)
            when (error is ArgumentException or InvalidOperationException or IOException or Win32Exception)
        {
            _processId = 0;
            return null;
        }
    }
}
