using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Analysis.Runs;
using Harness.Control.Yaml;
using Harness.Protocol;
using Harness.Protocol.Settings;

namespace Harness.Control.Scenarios;

public enum ResetKind
{
    Restart,
    Revert,
}

public sealed record VSphereSettings
{
    private const long MemoryStep = 4 * 1024 * 1024;

    [Description("The ESXi host, or its vCenter: HOST or HOST:PORT.")]
    public string? Address { get; init; }

    [Description("The user who logs in to the ESXi host or vCenter.")]
    public string? User { get; init; }

    [Description("Where to find that user's password.")]
    public PasswordSource? Password { get; init; }

    [Description("The SHA-256 fingerprint of the server's certificate. Without it the certificate must be trusted.")]
    public string? Certificate { get; init; }

    [Description("The ESXi host's name, when vCenter has several.")]
    public string? Host { get; init; }

    [Description("The test VMs, by name. A star is anything. Those that only other configurations list are kept off.")]
    public IReadOnlyList<string>? Vms { get; init; }

    [Description("VMs that may run beside them, such as a storage VM. They are shut down last and started first.")]
    public IReadOnlyList<string> OtherVms { get; init; } = ["vCLS*"];

    [Description(
        "The scheduler that the run must have. With allow_reboot it is switched, and otherwise only verified."
    )]
    public Scheduler? Scheduler { get; init; }

    [Description("Force scav2 on a CPU that is fixed in hardware.")]
    public bool ForceScav2 { get; init; }

    [Description("Consent to shut the listed VMs down and reboot the host, before every run and once more at the end.")]
    public bool AllowReboot { get; init; }

    [Description(
        "Before every run, restart the guests of vms, or revert them to a snapshot. "
            + "A revert discards their present state for good."
    )]
    public ResetKind? Reset { get; init; }

    [Description("The name of the snapshot to revert to. Each VM that runs must have one of that name.")]
    public string? Snapshot { get; init; }

    [Description("The vCPUs of each VM that runs. The default is what it had at the start."), Range(1, 4096)]
    public int? Vcpus { get; init; }

    [
        Description(
            "The cores per socket of each VM. It must divide the vCPUs. The default is what the VM had at the start."
        ),
        Range(1, 4096)
    ]
    public int? CoresPerSocket { get; init; }

    [Description("The memory of each VM that runs. The default is what it had at the start."), Bytes]
    public long? Memory { get; init; }

    [Description("How many of vms run, in the order of their names. The rest are kept off."), Range(1, 10_000)]
    public int? PoweredVms { get; init; }

    [Description("The longest that one step of a switch or a reset may take, such as the reboot."), Range(1, 86_400)]
    public TimeSpan Timeout { get; init; } = TimeSpan.FromMinutes(30);

    [Description("How often counters are fetched during a run."), Range(0.1, 240)]
    public TimeSpan PollEvery { get; init; } = TimeSpan.FromSeconds(20);

    internal bool Switches => Address is not null && Scheduler is not null && AllowReboot;

    internal bool Resets => Address is not null && Reset is not null;

    internal string HostName => Host ?? Address ?? "";

    /// <summary>Null unless <see cref="Address"/> is a host, or an https address without a user.</summary>
    internal Uri? Server()
    {
        var hasScheme = Address?.Contains("://") == true;
        var address = hasScheme ? Address : $"https://{Address}";
        if (!Uri.TryCreate(address, UriKind.Absolute, out var uri))
            return null;
        return uri is { Scheme: "https", UserInfo: "" } ? uri : null;
    }

    internal IEnumerable<(string Path, string Message)> Problems(int? physicalHosts)
    {
        if (Server() is null)
        {
            yield return (
                "vsphere.address",
                "vsphere needs an address: that of the ESXi host or its vCenter, over https and with no user in it."
            );
        }

        if (User is null || Password?.NamesOnePlace() != true)
            yield return ("vsphere", "vsphere needs a user, and a password with one of env and file.");
        if (Escapes.Problem("vsphere.user", User, @"LAB\admin") is { } escaped)
            yield return ("vsphere.user", escaped);
        if (Certificate is not null && CertificatePin.Parse(Certificate) is null)
        {
            yield return (
                "vsphere.certificate",
                "vsphere.certificate must be a SHA-256 fingerprint of 64 hexadecimal digits. "
                    + "`vdi-harness check` shows the server's."
            );
        }

        if (Switches && Vms is null)
            yield return ("vsphere", "vsphere.allow_reboot needs vsphere.vms: the VMs that may be shut down.");
        if (Scheduler is not null && physicalHosts > 1)
        {
            yield return (
                "vsphere.scheduler",
                "vsphere.scheduler is that of one host, and physical_hosts says that more carry the load. "
                    + "Use hooks to switch several."
            );
        }

        foreach (var problem in ProblemsOfReset(physicalHosts))
            yield return problem;
    }

    private IEnumerable<(string Path, string Message)> ProblemsOfReset(int? physicalHosts)
    {
        if (Reset is null)
        {
            (string Key, object? Value)[] dependent =
            [
                ("vsphere.snapshot", Snapshot),
                ("vsphere.vcpus", Vcpus),
                ("vsphere.cores_per_socket", CoresPerSocket),
                ("vsphere.memory", Memory),
                ("vsphere.powered_vms", PoweredVms),
            ];
            foreach (var (key, _) in dependent.Where(each => each.Value is not null))
                yield return (key, $"{key} needs vsphere.reset, which is your consent to shut the VMs down.");
            yield break;
        }

        if (Vms is null)
            yield return ("vsphere.reset", "vsphere.reset needs vsphere.vms: the VMs that may be shut down.");
        if (Reset == ResetKind.Revert && Snapshot is null)
            yield return ("vsphere.reset", "vsphere.reset: revert needs vsphere.snapshot: the name of the snapshot.");
        if (Reset == ResetKind.Restart && Snapshot is not null)
            yield return ("vsphere.snapshot", "vsphere.snapshot needs vsphere.reset: revert. A restart uses none.");
        if (Memory % MemoryStep > 0)
            yield return ("vsphere.memory", "vsphere.memory must be a multiple of 4MB, such as 32GB.");
        if (Vcpus % CoresPerSocket > 0)
            yield return ("vsphere.cores_per_socket", $"vsphere.cores_per_socket must divide the {Vcpus} vCPUs.");
        if (physicalHosts > 1)
        {
            yield return (
                "vsphere.reset",
                "vsphere.reset is for the VMs of one host, and physical_hosts says that more carry the load. "
                    + "Use hooks to reset several."
            );
        }
    }
}
