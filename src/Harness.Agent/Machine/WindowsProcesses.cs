using System.ComponentModel;
using System.Diagnostics;
using System.Runtime.Versioning;

namespace Harness.Agent.Machine;

/// <summary>Reads the test users' processes on Windows. All in a session are its user's, dwm and csrss too.</summary>
[SupportedOSPlatform("windows")]
internal static class WindowsProcesses
{
    public static IReadOnlyList<UserProcess> OfTestUsers(string monitorUser)
    {
        // This one call gives every name, session and size. Only the times need a process to be opened.
        var all = Process.GetProcesses();
        try
        {
            var named = all.Select(process => (process.SessionId, process.ProcessName));
            var users = TestUsers.Among(named, LoggedOnUsers.NameOfSession, monitorUser);

            // Wine gives 0 for every process, which is no measurement.
            var hasSizes = all.Any(process => process.PrivateMemorySize64 > 0);
            return
            [
                .. all.Where(process => users.ContainsKey(process.SessionId))
                    .Select(process => Read(process, users[process.SessionId], hasSizes)),
            ];
        }
        finally
        {
            foreach (var process in all)
                process.Dispose();
        }
    }

    private static UserProcess Read(Process process, string user, bool hasSizes)
    {
        var untimed = new UserProcess(
            process.Id,
            Started: 0,
            user,
            process.ProcessName,
            CpuMs: 0,
            hasSizes ? process.PrivateMemorySize64 : null
        );
        try
        {
            return untimed with
            {
                Started = process.StartTime.ToUniversalTime().Ticks,
                CpuMs = process.TotalProcessorTime.TotalMilliseconds,
            };
        }
        catch (Exception error) when (error is Win32Exception or InvalidOperationException)
        {
            // It has just ended, or is protected. Its memory is known all the same.
            return untimed;
        }
    }
}
