using System.ComponentModel;
using System.Diagnostics;

namespace Harness.Agent.Sessions;

internal static class ProcessStartTime
{
    /// <returns>Null when it has just ended, or is protected.</returns>
    public static DateTimeOffset? Of(int id)
    {
        try
        {
            using var process = Process.GetProcessById(id);
            return process.StartTime.ToUniversalTime();
        }
        catch (Exception error) when (error is ArgumentException or InvalidOperationException or Win32Exception)
        {
            return null;
        }
    }
}
