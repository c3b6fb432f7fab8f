using System.Text.RegularExpressions;

namespace Harness.Analysis.Comparisons;

/// <summary>The settings that <c>--hide-names</c> may show. A key that is not listed here is hidden.</summary>
internal static partial class ShowableSettings
{
    /// <summary>They hold numbers and times. Should one get a key for text, its value is still hidden.</summary>
    private static readonly HashSet<string> SectionsOfQuantities =
    [
        "baseline",
        "dwell",
        "experiment",
        "gates",
        "limits",
        "model",
        "probe",
        "ramp",
        "sizing",
        "timeouts",
        "vsimax",
    ];

    /// <summary>The last word of a key whose value is a number, a time, a size, true or false.</summary>
    private static readonly HashSet<string> Quantities =
    [
        "allow_http",
        "allow_reboot",
        "broker_wait",
        "cores_per_socket",
        "cpus",
        "delay",
        "desktops",
        "detaches",
        "entry",
        "every",
        "find_leftovers",
        "first",
        "flush",
        "force_scav2",
        "gone",
        "headless",
        "heartbeat",
        "keep",
        "max",
        "memory",
        "min",
        "min_count",
        "notches",
        "optional",
        "pages",
        "patience",
        "per_minute",
        "physical_hosts",
        "poll_every",
        "powered_vms",
        "rejected_codes",
        "repeats",
        "resolution",
        "rounds",
        "sandbox",
        "scroll",
        "seed",
        "sessions",
        "size",
        "timeout",
        "times",
        "trace_logon",
        "values",
        "vcpus",
        "weight",
        "within",
        "x",
        "y",
    ];

    /// <summary>The last word of a key whose value is one of our own words.</summary>
    private static readonly HashSet<string> Choices =
    [
        "connector",
        "do",
        "driver",
        "level",
        "mitigations",
        "password_via",
        "scheduler",
        "test",
    ];

    public static bool MayShow(string key, string value)
    {
        var words = key.Split('.');

        // The last word of such a key is the user's own, and may be any of ours.
        if (words is [.., "choices", _] or ["tags", ..])
            return false;
        if (Choices.Contains(words[^1]) || key == "vsphere.reset" || GivenName().IsMatch(key))
            return true;

        var holdsQuantity = SectionsOfQuantities.Contains(words[0]) || Quantities.Contains(words[^1]);
        return holdsQuantity && Quantity().IsMatch(value);
    }

    /// <summary>
    /// Matches the key of the name of the scenario, a workload or a timer. The report is about those.
    /// </summary>
    [GeneratedRegex(@"(^|(^|\.)workload\.|(steps|setup|teardown|else)\.\d+\.)name$")]
    private static partial Regex GivenName();

    [GeneratedRegex(@"^(true|false|\[[-\d,]*\]|-?\d+(\.\d+)?(E[-+]\d+)?(ms|s|m|h|d|x\d+|[KMG]?B|%)?)$")]
    private static partial Regex Quantity();
}
