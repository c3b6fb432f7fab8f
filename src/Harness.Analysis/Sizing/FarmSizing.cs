using Harness.Analysis.Comparisons;
using Harness.Analysis.Comparisons.Findings;
using Harness.Analysis.Findings;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Sizing;

public static class FarmSizing
{
    /// <param name="capacity">Of one physical host.</param>
    public static FarmSize Size(double capacity, SizingPlan plan) =>
        Complete(
            [(Density.OfNumber(capacity, plan), new Configuration("the given capacity", []))],
            plan,
            simulated: false
        );

    /// <exception cref="BadInputException">The runs allow no density for the first configuration.</exception>
    public static FarmSize Size(Study study, SizingPlan plan)
    {
        var size = Complete(
            [.. study.Configurations.Select(configuration => (Density.Of(configuration, plan), configuration))],
            plan,
            study.Simulated,
            study.IsExperiment
        );
        var ofRuns = study.Configurations.SelectMany(configuration =>
            new[] { RunCounts.LeftOut(configuration), RunCounts.Warned(configuration) }
        );
        return size with
        {
            Findings = Finding.Merge([.. study.Notes, SuspectData.Mixed(study), .. ofRuns, .. size.Findings]),
        };
    }

    private static FarmSize Complete(
        List<(Farm? Farm, Configuration Configuration)> sized,
        SizingPlan plan,
        bool simulated,
        bool isExperiment = false
    )
    {
        if (WhyNot(sized[0].Farm, sized[0].Configuration, plan) is { } why)
            throw new BadInputException(why);
        var reference = WithHosts(sized[0].Farm!, plan);
        var (farms, findings, gaps) = (
            new List<Farm>(),
            new List<Finding?>(),
            new List<(string Configuration, string Unchecked)>()
        );
        foreach (var (density, configuration) in sized)
        {
            if (WhyNot(density, configuration, plan) is { } reason)
            {
                findings.Add(Finding.Warning("not-sized", reason, "It is left out of the sizing."));
                continue;
            }
            var farm = WithHosts(density!, plan);
            farms.Add(
                farm with
                {
                    ExtraHosts = farm.Hosts - reference.Hosts,
                    ExtraCost = farm.Cost - reference.Cost,
                    Confirm = SteadyRun.Command(farm, configuration, isExperiment),
                }
            );
            findings.AddRange([Provisional(farm), LogonRush(farm, configuration, plan)]);
            gaps.Add((configuration.Name, Unchecked(configuration, plan)));
        }
        return new FarmSize(farms, plan, simulated, Finding.Merge([.. findings, .. LimitsNotChecked(gaps)]));
    }

    private static string? WhyNot(Farm? farm, Configuration configuration, SizingPlan plan) =>
        farm is null
            ? $"No valid run of {configuration.Name} gives a capacity, so it cannot be sized.{(configuration.Results.Count == 0 ? " A results CSV needs a column 'capacity' or 'vsimax'." : "")}"
        : farm.Density < 1
            ? $"With {farm.DescribeLimit(plan)}, {configuration.Name} leaves room for less than one user on a host."
        : null;

    private static Farm WithHosts(Farm farm, SizingPlan plan)
    {
        var hosts = plan.PeakUsers() is { } peak
            ? (int)Math.Ceiling((peak / farm.Density) - 1e-9) + plan.Spares
            : (int?)null;
        return farm with
        {
            Hosts = hosts,
            Cost = hosts * plan.HostPrice,
            CostPerUser = hosts * plan.HostPrice / plan.Users,
        };
    }

    private static Finding? Provisional(Farm farm) =>
        farm.ProvisionalBecause is { } why
            ? Finding.Warning(
                "provisional",
                $"The density{(farm.ValidRuns == 0 ? "" : $" of {farm.Configuration}")} is provisional: {why}.",
                "Before you buy, saturate the host in at least three runs, and confirm the density with a steady run."
            )
            : null;

    /// <summary>The spares may be down during the rush, so they take none of it.</summary>
    private static Finding? LogonRush(Farm farm, Configuration configuration, SizingPlan plan)
    {
        if (plan.PeakUsers() / (farm.Hosts - plan.Spares) / plan.LogonWindow?.TotalMinutes is not { } asked)
            return null;
        var tested = configuration.Valid.Min(run => run.Result?.Run.Setup.LaunchesPerMinute / run.PhysicalHosts);
        return asked <= tested * (1 + 1e-9)
            ? null
            : Finding.Warning(
                "rush-not-tested",
                $"The logon rush is {Say.Number(asked)} logons a minute on each host, and {configuration.Name} was tested at {(tested is null ? "an unknown rate" : $"only {Say.Number(tested)}")}.",
                "Logons are load too. Shorten ramp.over until the test is as fast, and size from that."
            );
    }

    private static IEnumerable<Finding> LimitsNotChecked(List<(string Configuration, string Unchecked)> gaps) =>
        from gap in gaps
        where gap.Unchecked.Length > 0
        group gap.Configuration by gap.Unchecked into lacking
        select Finding.Info(
            "limits-not-checked",
            $"For {string.Join(", ", lacking)} there is no data on {lacking.Key}, so no limit on it was applied.",
            "Size from runs with a monitor on each session host."
        );

    private static string Unchecked(Configuration configuration, SizingPlan plan)
    {
        bool Has(string metric) =>
            configuration.Results.Any(result =>
                result.Hosts.Any(host => host.Counters.Any(counter => counter.Metric == metric))
            );
        (string Name, bool Missing)[] limits =
        [
            ("CPU", plan.MaxCpu < 1 && !Has(Metrics.Cpu)),
            ("memory", plan.MaxMemory < 1 && !Has(Metrics.Memory)),
            (
                "logon time",
                plan.MaxLogon is not null && configuration.Results.All(result => result.Logons?.TotalMs is null)
            ),
        ];
        return string.Join(" or ", limits.Where(limit => limit.Missing).Select(limit => limit.Name));
    }
}
