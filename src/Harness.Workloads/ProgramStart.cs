using System.ComponentModel;
using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Harness.Workloads;

/// <summary>Starts a program that a workload names.</summary>
internal static class ProgramStart
{
    /// <returns>Null when the shell gave the work to a program that was running already.</returns>
    /// <exception cref="InvalidOperationException">With the system's reason, for the user to read.</exception>
    public static Process? Start(ProcessStartInfo start)
    {
        try
        {
            return Process.Start(start);
        }
        catch (Win32Exception error)
        {
            // .NET's own message names the session's temporary folder, which reads as if that were missing.
            var reason = Marshal.GetPInvokeErrorMessage(error.NativeErrorCode);
            throw new InvalidOperationException(
                $"the program '{start.FileName}' could not be started on the session host: {reason}",
                error
            );
        }
    }
}
