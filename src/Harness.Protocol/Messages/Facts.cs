namespace Harness.Protocol.Messages;

/// <summary>The names of facts about a machine.</summary>
public static class Facts
{
    /// <summary>Only from <c>try</c>: a step that an earlier failure cut off.</summary>
    public const string NotTried = "not tried";

    public const string System = "operating system";
    public const string Kernel = "kernel";
    public const string Processor = "processor";
    public const string Cpus = "logical CPUs";
    public const string MemoryMb = "memory (MB)";
    public const string Cores = "cores";
    public const string PowerPolicy = "power policy";
    public const string Vcpus = "vCPUs";
    public const string VmLayout = "VM layout";
    public const string ConfiguredScheduler = "scheduler configured";
    public const string EffectiveScheduler = "scheduler in effect";

    /// <summary>The start of the name of each defence against a side channel.</summary>
    public const string Mitigation = "mitigation: ";

    /// <summary>
    /// The start of the name of each installed program that bears on a golden image. The fact is its version.
    /// </summary>
    public const string Software = "software: ";

    public const string SessionLimit = "session limit";

    /// <summary>The number after the build of Windows, which each cumulative update raises.</summary>
    public const string UpdateRevision = "update revision";

    /// <summary>When Remote Desktop measures a client's network.</summary>
    public const string NetworkDetection = "network detection";

    // These three are On or Off. The first two make a logon wait for a person.
    public const string LegalNotice = "legal notice";
    public const string PasswordPrompt = "password prompt";
    public const string FairShare = "fair-share CPU scheduling";

    public const string On = "on";
    public const string Off = "off";

    public const string Runtime = ".NET runtime";
    public const string AgentVersion = "agent version";
    public const string ProbeVersion = "probe version";
    public const string Priority = "agent priority";
}
