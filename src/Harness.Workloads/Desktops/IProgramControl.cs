using System.Diagnostics;

namespace Harness.Workloads.Desktops;

/// <summary>Starts and ends the programs of desktop steps.</summary>
internal interface IProgramControl
{
    /// <returns>Null when the system gave the job to a program that runs already.</returns>
    Process? Start(IReadOnlyList<string> command, string folder);

    /// <returns>Null when the process has ended, or is hidden from this user.</returns>
    int? ParentOf(int process);

    /// <returns>The crash in words; null when the exit code is an ordinary one.</returns>
    string? DescribeCrash(int exitCode);

    /// <summary>Removes what would make a program that we killed ask questions at its next start.</summary>
    void TidyAfterKill(string program);
}
