using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using Microsoft.Win32;
using Microsoft.Win32.SafeHandles;

namespace Harness.Workloads.Desktops.Windows;

[SupportedOSPlatform("windows")]
internal sealed partial class Win32Programs : IProgramControl
{
    private const uint PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
    private const nint STILL_ACTIVE = 259;
    private const int STATUS_SUCCESS = 0;
    private const int ProcessBasicInformation = 0;

    // PROCESS_BASIC_INFORMATION, in words of the size of a pointer.
    private const int InformationWords = 6;
    private const int ExitStatusWord = 0;
    private const int ParentWord = 5;

    private static readonly Dictionary<string, string> OfficeKeys = new()
    {
        ["winword"] = "Word",
        ["excel"] = "Excel",
        ["powerpnt"] = "PowerPoint",
        ["outlook"] = "Outlook",
    };

    public Process? Start(IReadOnlyList<string> command, string folder)
    {
        // Only the shell finds a program such as winword through App Paths. It would give our own editor a console.
        var isOwnEditor = command[0] == Environment.ProcessPath;
        var start = new ProcessStartInfo(command[0], command.Skip(1))
        {
            UseShellExecute = !isOwnEditor,
            WorkingDirectory = folder,
        };
        return ProgramStart.Start(start);
    }

    public int? ParentOf(int process)
    {
        using var handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, inherit: 0, process);
        if (handle.IsInvalid)
            return null;

        var words = new nint[InformationWords];
        var status = NtQueryInformationProcess(
            handle,
            ProcessBasicInformation,
            words,
            words.Length * nint.Size,
            returned: 0
        );
        var isRunning = status == STATUS_SUCCESS && (int)words[ExitStatusWord] == STILL_ACTIVE;
        return isRunning ? (int)words[ParentWord] : null;
    }

    /// <summary>An unhandled exception ends a process with its code, which has the top two bits set.</summary>
    public string? DescribeCrash(int exitCode) =>
        (uint)exitCode is >= 0xC0000000 and < 0xF0000000 ? $"exception 0x{exitCode:X8}" : null;

    /// <summary>
    /// Office would offer safe mode and the recovery of documents. What else Resiliency holds is about add-ins.
    /// </summary>
    public void TidyAfterKill(string program)
    {
        if (!OfficeKeys.TryGetValue(program, out var name))
            return;

        using var resiliency = Registry.CurrentUser.OpenSubKey(
            $@"Software\Microsoft\Office\16.0\{name}\Resiliency",
            writable: true
        );
        resiliency?.DeleteSubKeyTree("StartupItems", throwOnMissingSubKey: false);
        resiliency?.DeleteSubKeyTree("DocumentRecovery", throwOnMissingSubKey: false);
    }

    [LibraryImport("kernel32")]
    private static partial SafeProcessHandle OpenProcess(uint access, int inherit, int process);

    [LibraryImport("ntdll")]
    private static partial int NtQueryInformationProcess(
        SafeProcessHandle process,
        int kind,
        [Out] nint[] words,
        int bytes,
        nint returned
    );
}
