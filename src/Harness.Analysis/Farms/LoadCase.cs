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

public enum LoadState
{
    WithinDensity,

    /// <summary>Above the density, and below the capacity.</summary>
    UsesHeadroom,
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
/// <param name="Lost">The site that is down.</param>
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
            Situation.SiteDown => $"Site {Lost} is down",
            _ => throw new UnreachableException($"{Situation} has no words."),
        };

    public string DescribeLoad() => Load is null ? Say.Missing : $"{Load:0%}";

    public string DescribeState() =>
        State switch
        {
            LoadState.WithinDensity => "within the density",
            LoadState.UsesHeadroom => "above the density",
            LoadState.Saturated => "SATURATED",
            LoadState.NoHosts => "NO HOST: users cannot work",
            _ => throw new UnreachableException($"{State} has no words."),
        };
}

/// <param name="PerMinute">On each host that is up.</param>
/// <param name="AtTestedRateMs">How long these logons take at the pace of the runs. Absent when that is unknown.</param>
public sealed record LogonStorm(long Logons, double WithinMs, double PerMinute, double? AtTestedRateMs)
{
    public StormCheck Check =>
        AtTestedRateMs switch
        {
            null => StormCheck.NotTested,
            { } ms when ms <= WithinMs * (1 + 1e-9) => StormCheck.WithinTestedRate,
            _ => StormCheck.FasterThanTested,
        };

    public string Describe() =>
        Check switch
        {
            StormCheck.WithinTestedRate => "within the tested rate",
            StormCheck.FasterThanTested => $"faster than tested; allow {Say.Time(AtTestedRateMs)}",
            StormCheck.NotTested => "no tested rate",
            _ => throw new UnreachableException($"{Check} has no words."),
        };
}
