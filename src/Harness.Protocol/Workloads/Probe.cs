using System.ComponentModel;
using System.ComponentModel.DataAnnotations;

namespace Harness.Protocol.Workloads;

public sealed record Probe
{
    [
        Description("The probe's size as a share of the standard one. Runs with different scales are not comparable."),
        Range(0.01, 10)
    ]
    public double Scale { get; init; } = 1;

    [Description("How often each session runs the probe, on average."), Range(0.1, 3600)]
    public TimeSpan Every { get; init; } = TimeSpan.FromMinutes(2);

    [Description("A probe that takes this long is given up and counts as slow."), Range(0.1, 3600)]
    public TimeSpan Timeout { get; init; } = TimeSpan.FromSeconds(30);

    [Description(
        "Also time an editor's start and its Open dialog. "
            + "The default is true, except for local sessions without desktop steps. "
            + "On Linux it needs desktop steps."
    )]
    public bool? Desktop { get; init; }

    [
        Description(
            "The probe's editor: 1 is Notepad, 2 the agent's own. The default is the newest that the agent has."
        ),
        Range(1, 2)
    ]
    public int? Version { get; init; }

    [Description(
        "In version 1, the keys that open Notepad's dialog. The default is ctrl+o, which differs in some languages."
    )]
    public string? OpenKeys { get; init; }
}

public sealed record BaselinePhase
{
    [
        Description("Probes that the first session runs alone. With 0, the baseline comes from the start of the ramp."),
        Range(0, 1000)
    ]
    public int Probes { get; init; } = 15;

    [Description("Warm-up probes before the baseline, which are not counted."), Range(0, 100)]
    public int WarmUp { get; init; } = 3;

    [Description("The pause after each baseline probe.")]
    public TimeSpan Pause { get; init; } = TimeSpan.FromSeconds(3);
}
