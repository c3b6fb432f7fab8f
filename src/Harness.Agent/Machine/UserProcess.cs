namespace Harness.Agent.Machine;

/// <summary>A test user's process at one moment.</summary>
/// <param name="Started">In any unit. It tells apart two processes that were given the same id.</param>
/// <param name="CpuMs">Since it started.</param>
/// <param name="MemoryBytes">Null when the monitor may not read it.</param>
internal sealed record UserProcess(int Id, long Started, string User, string Name, double CpuMs, double? MemoryBytes)
{
    public (int Id, long Started) Key => (Id, Started);

    /// <summary>Only Linux gives it.</summary>
    public int? ParentId { get; init; }

    /// <summary>All the CPU time of the children that it has waited for, and of theirs. Only Linux keeps it.</summary>
    public double ReapedCpuMs { get; init; }

    /// <summary>It is over, and is listed only until its parent has waited for it.</summary>
    public bool HasEnded { get; init; }
}

/// <summary>Every process of every test user.</summary>
internal sealed record ProcessList(double AtMs, IReadOnlyList<UserProcess> Processes);
