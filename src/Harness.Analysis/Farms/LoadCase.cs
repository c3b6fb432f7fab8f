using System.Diagnostics;

namespace Harness.Analysis.Farms;

public enum Situation
{
    AllWell,

    /// <summary>All users log on within the plan's window, with the spares down.</summary>
    LogonRush,
    HostDown,
    SiteDown,
}

/// <summary>From the best to the worst.</summary>
public enum LoadState
{
    WithinDensity,

    /// <summary>Above the density, and below the capacity.</summary>
    UsesHeadroom,

    /// <summary>Above the load at which the runs met a limit on CPU, memory or logon time.</summary>
    PastLimit,

    /// <summary>Above a capacity that is only a lower bound.</summary>
    BeyondTested,
    Saturated,
    NoHosts,
}

public enum StormCheck
{
    WithinTestedRate,
    FasterThanTested,
    NotTested,
}

/// <summary>How one pool of one site fares in one situation.</summary>
/// <param name="Pool">The persona that has it to itself.</param>
/// <param name="Lost">The other site that is down, whose users this one takes over.</param>
/// <param name="Load">Users over what the hosts that are up carry when they saturate. Absent without a host.</param>
public sealed record LoadCase(
    Situation Situation,
    string? Pool,
    string? Lost,
    long HostsUp,
    long Users,
    double? Load,
    LoadState State
)
{
    /// <summary>Absent when nobody logs on.</summary>
    public LogonStorm? Storm { get; init; }

    public string Describe() =>
        Situation switch
        {
            Situation.AllWell => "All is well",
            Situation.LogonRush => "Logon rush, spares down",
            Situation.HostDown => "One host is down",
            Situation.SiteDown when Lost is null => "The site is down",
            Situation.SiteDown => $"Site {Lost} is down",
            _ => throw new UnreachableException($"{Situation} has no words."),
        };

    public string DescribeLoad() => Load is null ? Say.Missing : $"{Load:0%}";

    public string DescribeState() =>
        State switch
        {
            LoadState.WithinDensity => "within the density",
            LoadState.UsesHeadroom => "above the density",
            LoadState.PastLimit => "past a limit on CPU, memory or logon time",
            LoadState.BeyondTested => "beyond what was tested",
            LoadState.Saturated => "SATURATED",
            LoadState.NoHosts => "NO HOST: users cannot work",
            _ => throw new UnreachableException($"{State} has no words."),
        };
}

/// <param name="PerMinute">The logons a minute on each host that is up.</param>
/// <param name="AtTestedRateMs">How long the logons take at the pace of the runs, as far as they have one.</param>
/// <param name="AllHaveRate">Every persona among them has such a pace.</param>
public sealed record LogonStorm(
    long Logons,
    double WithinMs,
    double PerMinute,
    double? AtTestedRateMs,
    bool AllHaveRate
)
{
    public StormCheck Check
    {
        get
        {
            if (AtTestedRateMs > WithinMs * (1 + Rounding.Slack))
                return StormCheck.FasterThanTested;
            return AllHaveRate ? StormCheck.WithinTestedRate : StormCheck.NotTested;
        }
    }

    public string DescribeTime() => (AllHaveRate ? "" : "at least ") + Say.Time(AtTestedRateMs);

    public string Describe() =>
        Check switch
        {
            StormCheck.WithinTestedRate => "within the tested rate",
            StormCheck.FasterThanTested => $"faster than tested; allow {DescribeTime()}",
            StormCheck.NotTested => "no tested rate",
            _ => throw new UnreachableException($"{Check} has no words."),
        };
}
