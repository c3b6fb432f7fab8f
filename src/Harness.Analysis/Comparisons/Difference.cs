using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Comparisons;

public enum DifferenceKind
{
    Setting,
    Environment,
}

/// <summary>A setting, or a fact about the machines, on which the valid runs do not all agree.</summary>
/// <param name="Values">By configuration. More than one means that its own runs disagree.</param>
public sealed record Difference(
    DifferenceKind Kind,
    string Key,
    IReadOnlyDictionary<string, IReadOnlyList<string>> Values
)
{
    /// <summary>The start of the key of a fact about the physical host.</summary>
    internal const string Physical = "ESXi ";

    /// <summary>The key of the session hosts' names.</summary>
    internal const string SessionHosts = "session hosts";

    private const string NotSet = "not set";

    /// <summary>These say what is done with a run, or where its files lie, and not how it goes.</summary>
    private static readonly string[] Incidental =
    [
        "name",
        "gates.",
        "sizing.",
        "tags.",
        "hooks.finished.",
        "repeats",
        "dwell.guess",
        "experiment.within",
        "experiment.margin",
        "controller.listen",
        "controller.url",
        "controller.identity",
        "controller.agent_settings",
        "accounts.password.",
        "controller.live",
        "launchers.user",
        "launchers.password.",
        "launchers.credentials",
        "launchers.ca",
        "vsphere.user",
        "vsphere.password.",
        "vsphere.certificate",
        "vsphere.poll_every",
    ];

    public static IEnumerable<string> KeysBetween(
        IReadOnlyDictionary<string, string> one,
        IReadOnlyDictionary<string, string> other
    ) =>
        one
            .Keys.Union(other.Keys)
            .Where(key => Matters(key) && one.GetValueOrDefault(key) != other.GetValueOrDefault(key));

    internal static IReadOnlyList<Difference> Among(IReadOnlyList<Configuration> configurations) =>
        [
            .. Find(configurations, DifferenceKind.Setting, result => result.Run.Setup.Settings, NotSet)
                .Where(difference => Matters(difference.Key)),
            // A fact that a run did not record is unknown, which is not the same as different.
            .. Find(configurations, DifferenceKind.Environment, Environment, absent: null),
        ];

    public string DescribeValues() =>
        string.Join(
            "; ",
            Values.GroupBy(
                side => string.Join(" or ", side.Value),
                side => side.Key,
                (value, sides) => $"{string.Join(", ", sides)}: {value}"
            )
        );

    private static bool Matters(string key) =>
        !Incidental.Any(start => key.StartsWith(start, StringComparison.Ordinal));

    private static IEnumerable<Difference> Find(
        IReadOnlyList<Configuration> configurations,
        DifferenceKind kind,
        Func<RunResult, IReadOnlyDictionary<string, string>> read,
        string? absent
    )
    {
        var runs = configurations
            .SelectMany(configuration =>
                configuration.Results.Select(result => (configuration.Name, Known: read(result)))
            )
            .Where(run => run.Known.Count > 0)
            .ToList();
        var keys = runs.SelectMany(run => run.Known.Keys).Distinct();
        foreach (var key in keys)
        {
            var values = runs.Select(run => (run.Name, Value: run.Known.GetValueOrDefault(key) ?? absent))
                .Where(run => run.Value is not null)
                .Distinct()
                .ToList();
            var allAgree = values.DistinctBy(run => run.Value).Count() <= 1;
            if (allAgree)
                continue;

            var byConfiguration = values
                .GroupBy(run => run.Name, run => run.Value!)
                .ToDictionary(side => side.Key, side => (IReadOnlyList<string>)[.. side]);
            yield return new Difference(kind, key, byConfiguration);
        }
    }

    /// <summary>The facts about a run's session hosts, physical hosts and client.</summary>
    internal static Dictionary<string, string> Environment(RunResult result)
    {
        var hosts = result.Run.Machines.Where(machine => machine.Role == MachineRole.SessionHost).ToList();
        var facts = hosts
            .SelectMany(machine => machine.Facts)
            .GroupBy(fact => fact.Key, fact => fact.Value)
            .ToDictionary(fact => fact.Key, fact => string.Join(", ", fact.Distinct().Order()));

        var physicalHosts = result.Run.Machines.Where(machine => machine.Role == MachineRole.PhysicalHost);
        foreach (var (name, text) in physicalHosts.SelectMany(machine => machine.Facts))
            facts[Physical + name] = text;

        if (hosts.Count > 0)
            facts[SessionHosts] = string.Join(", ", hosts.Select(machine => machine.Name).Order());
        if (result.Run.Setup.Client is { } client)
            facts["client"] = client;
        return facts;
    }
}
