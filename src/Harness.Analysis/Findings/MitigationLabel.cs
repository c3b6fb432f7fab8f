using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>Holds the scenario's <c>mitigations</c> against what the session hosts' kernels say is in effect.</summary>
public static class MitigationLabel
{
    /// <summary>Spectre v2 and Meltdown, as Windows and as Linux name them.</summary>
    private static readonly string[] Judged = ["Spectre v2", "KVA shadow", "spectre_v2", "meltdown"];

    /// <returns>An error if a host contradicts the label, and a warning if one does not show it.</returns>
    public static Finding? Of(
        GuestMitigations? label,
        IEnumerable<(string Name, IReadOnlyDictionary<string, string> Facts)> sessionHosts
    )
    {
        if (label is not { } wanted)
            return null;

        var hosts = sessionHosts.Select(host => (host.Name, States: StatesIn(host.Facts))).ToList();
        var contradictions = (
            from host in hosts
            let wrong = host.States.Where(each => each.State != wanted).ToList()
            where wrong.Count > 0
            group host.Name by string.Join(" and ", wrong.Select(each => each.Text)) into alike
            select $"{Say.List(alike, most: 5)} has {alike.Key}"
        ).ToList();
        if (contradictions.Count > 0)
            return Contradicted(wanted, contradictions);

        var silent = hosts.Where(host => host.States.Count == 0).Select(host => host.Name).ToList();
        if (hosts.Count > 0 && silent.Count == 0)
            return null;

        var where = hosts.Count == 0 ? "any session host" : Say.List(silent, most: 5);
        return Finding.Warning(
            "mitigations-unverified",
            $"The scenario says that mitigations are {Say.Word(wanted)}, and no monitor confirmed that on {where}.",
            "Run `vdi-harness-agent monitor` on each session host. `vdi-harness host` shows what it finds there."
        );
    }

    internal static Finding? Check(RunResult result)
    {
        var run = result.Run;
        var known = run.Machines.Where(machine => machine.Role == MachineRole.SessionHost);
        return Of(run.Setup.Mitigations, known.Select(machine => (machine.Name, machine.Facts)));
    }

    /// <summary>What the scenario and the session hosts say.</summary>
    internal static IEnumerable<GuestMitigations> StatesOf(Run run)
    {
        var reported = run
            .Machines.Where(machine => machine.Role == MachineRole.SessionHost)
            .SelectMany(machine => StatesIn(machine.Facts))
            .Select(each => each.State);
        return run.Setup.Mitigations is { } label ? reported.Append(label) : reported;
    }

    private static Finding Contradicted(GuestMitigations wanted, List<string> contradictions)
    {
        var lacksMicrocode = contradictions.Exists(text => text.Contains("microcode", StringComparison.Ordinal));
        return Finding.Error(
            "wrong-mitigations",
            $"The scenario says that mitigations are {Say.Word(wanted)}, but {string.Join("; ", contradictions)}.",
            lacksMicrocode
                ? "Update the physical host's microcode, and see that EVC and the VM's hardware version pass it on."
                : "Switch them, on Windows with Set-GuestMitigations.ps1, and restart the guest. "
                    + "Group Policy may set them back."
        );
    }

    private static List<(GuestMitigations State, string Text)> StatesIn(IReadOnlyDictionary<string, string> facts)
    {
        var states = new List<(GuestMitigations, string)>();
        foreach (var name in Judged)
        {
            var text = facts.GetValueOrDefault(Facts.Mitigation + name, "");
            if (StateOf(text) is { } state)
                states.Add((state, $"{name} '{text}'"));
        }

        return states;
    }

    /// <returns>Null where the CPU needs no mitigation, or the system does not say.</returns>
    private static GuestMitigations? StateOf(string text) =>
        text.Split(',', ':', ';')[0] switch
        {
            "on" or "Mitigation" => GuestMitigations.On,
            "off" or "Vulnerable" => GuestMitigations.Off,
            _ => null,
        };
}
