using System.Diagnostics;
using Harness.Protocol;
using Harness.Workloads.Desktops;

namespace Harness.LinuxDesktop;

internal sealed class LinuxPrograms : IProgramControl
{
    /// <summary>
    /// The shell only takes the agent's own streams away. It passes the arguments on without reading them.
    /// </summary>
    private const string Detached = """exec "$@" </dev/null >/dev/null 2>&1""";

    /// <summary>A process that a signal ended has this plus the signal's number as its exit code.</summary>
    private const int BySignal = 128;

    public Process? Start(IReadOnlyList<string> command, string folder)
    {
        var program = Programs.Find(command[0])
            ?? throw new InvalidOperationException($"the program {command[0]} was not found on the session host");
        return Process.Start(
            new ProcessStartInfo("/bin/sh", ["-c", Detached, "sh", program, .. command.Skip(1)])
            {
                WorkingDirectory = folder,
            }
        );
    }

    public int? ParentOf(int process)
    {
        try
        {
            // The state and the parent follow the program's name, which is in brackets and may hold anything.
            var stat = File.ReadAllText($"/proc/{process}/stat");
            var fields = stat[(stat.LastIndexOf(')') + 2)..].Split(' ');
            return fields[0] == "Z" ? null : int.Parse(fields[1]);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            return null;
        }
    }

    public string? DescribeCrash(int exitCode) =>
        (exitCode - BySignal) switch
        {
            4 => "SIGILL",
            6 => "SIGABRT",
            7 => "SIGBUS",
            8 => "SIGFPE",
            9 => "SIGKILL, as when the host is out of memory",
            11 => "SIGSEGV",
            _ => null,
        };

    /// <summary>Nothing is needed here, since Linux programs take a switch such as LibreOffice's --norestore.</summary>
    public void TidyAfterKill(string program) { }
}
