using Harness.Analysis;
using Harness.Analysis.Sizing;

namespace Harness.Cli.Terminal;

internal static class SizeSummary
{
    public static Reply Of(FarmSize size) =>
        new(size, Lines(size)) { Warnings = size.Findings.Select(RunSummary.Describe) };

    /// <summary>The same for every command that recommends a configuration.</summary>
    public static IEnumerable<string> Lines(Recommendation recommendation, bool simulated)
    {
        yield return (simulated ? "Simulated: " : "") + recommendation.Answer;
        if (recommendation.Assumptions is { } assumptions)
            yield return assumptions;
    }

    private static IEnumerable<string> Lines(FarmSize size)
    {
        string[] head = ["", "capacity used", "density", "limit", "hosts", "cost of hosts", "per user", "bottleneck"];
        var rows = size.Configurations.SelectMany(farm => Rows(farm, size));
        var commands = size.Configurations.Select(farm => $"  {farm.Confirm}").Distinct();
        return
        [
            .. Lines(size.Recommendation!, size.Simulated),
            "",
            .. Columns.Align([head, .. rows]),
            .. Legend(size),
            "",
            "To confirm the density with a steady run:",
            .. commands,
        ];
    }

    private static IEnumerable<string> Legend(FarmSize size)
    {
        if (size.Plan.DescribePrice() is { } price)
            yield return price;
        if (size.Configurations.Any(farm => farm.ExtraHosts is not (null or 0)))
            yield return $"In brackets is the difference from {size.Configurations[0].Configuration}.";
    }

    private static IEnumerable<string[]> Rows(Farm farm, FarmSize size)
    {
        var currency = size.Plan.Currency;
        var isOneOfSeveral = size.Configurations.Count > 1;
        var mark = isOneOfSeveral && farm.Configuration == size.Recommended ? " (recommended)" : "";
        yield return
        [
            isOneOfSeveral || farm.WithoutOutlier is not null ? farm.Configuration + mark : "",
            Say.Load(farm.CapacityUsed),
            Say.Load(farm.Density) + (farm.Provisional ? " (provisional)" : ""),
            farm.DescribeLimit(size.Plan),
            WithDifference(Say.Number(farm.Hosts), farm.ExtraHosts),
            farm.Cost is null ? "" : WithDifference(Say.Money(farm.Cost, currency), farm.ExtraCost),
            farm.Cost is null ? "" : Say.Money(farm.CostPerUser, currency),
            farm.Bottleneck?.Resource ?? "",
        ];
        if (farm.WithoutOutlier is not { } without)
            yield break;
        yield return
        [
            $"  without run {without.Run}",
            Say.Load(without.CapacityUsed),
            Say.Load(without.Density),
            "",
            Say.Number(without.Hosts),
            without.Cost is null ? "" : Say.Money(without.Cost, currency),
            "",
            "",
        ];
    }

    private static string WithDifference(string figure, double? extra) =>
        extra is { } amount and not 0 ? $"{figure} ({Say.Extra(amount)})" : figure;
}
