namespace Harness.Protocol.Messages;

public enum BenchGroup
{
    Syscall = 0,
    Registry = 1,
    Process = 2,
    Cpu = 3,
    Disk = 4,
}

public enum BenchLoad
{
    Idle = 0,
    Cpu = 1,
    Disk = 2,
}

/// <summary>One round of micro-benchmarks, for the agent on this machine.</summary>
/// <param name="Each">How long each figure is measured.</param>
/// <param name="Folder">Where the disk's test file goes.</param>
public sealed record BenchOrder(
    IReadOnlyList<BenchGroup> Groups,
    BenchLoad Beside,
    TimeSpan Each,
    string Folder,
    int FileMb
);
