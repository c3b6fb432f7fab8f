namespace Harness.Analysis.Runs;

/// <summary>Which vCPUs ESXi lets share a core.</summary>
public enum Scheduler
{
    /// <summary>Any two vCPUs may share a core.</summary>
    Default,

    /// <summary>No vCPUs share a core.</summary>
    Scav1,

    /// <summary>Only two vCPUs of one VM may share a core.</summary>
    Scav2,
}
