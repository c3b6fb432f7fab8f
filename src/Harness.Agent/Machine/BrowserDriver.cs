using System.ComponentModel;
using System.Diagnostics;

namespace Harness.Agent.Machine;

/// <summary>Playwright's Node process, which a real user would not bring. The browser itself is part of the workload.</summary>
internal sealed class BrowserDriver
{
    private TimeSpan _ofEarlier;
    private TimeSpan _ofThis;
    private int _id;

    /// <summary>Call it when a browser has started.</summary>
    public void Find()
    {
        using var self = Process.GetCurrentProcess();
        var nodes = OperatingSystem.IsWindows() ? Process.GetProcessesByName("node") : [];
        var id = OperatingSystem.IsLinux()
            ? LinuxKernel.Child("node")
            : Array.Find(nodes, node => node.SessionId == self.SessionId)?.Id;
        Array.ForEach(nodes, node => node.Dispose());
        _ofEarlier = _ofEarlier + _ofThis;
        _ofThis = default;
        _id = id ?? 0;
    }

    /// <returns>The CPU of all such processes so far, and the memory of the one that runs.</returns>
    public (TimeSpan Cpu, double Bytes) Read()
    {
        try
        {
            using var driver = _id == 0 ? null : Process.GetProcessById(_id);
            _ofThis = driver?.TotalProcessorTime ?? _ofThis;
            return (
                _ofEarlier + _ofThis,
                (
                    driver is null ? 0
                    : OperatingSystem.IsLinux() ? LinuxKernel.MemoryOf($"{_id}")
                    : driver.PrivateMemorySize64
                ) ?? 0
            );
        }
        catch (Exception error)
            when (error is ArgumentException or InvalidOperationException or IOException or Win32Exception)
        {
            _id = 0;
            return (_ofEarlier + _ofThis, 0);
        }
    }
}
