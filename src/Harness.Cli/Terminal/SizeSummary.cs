using Harness.Analysis;
using Harness.Analysis.Sizing;

namespace Harness.Cli.Terminal;

internal static class SizeSummary
{
    public static Reply Of(FarmSize size) =>
        new(size, Lines(size)) { Warnings = size.Findings.Select(RunSummary.Describe) };

    private static IEnumerable<string> Lines(FarmSize size)
    {
        var (first, several) = (size.Configurations[0], size.Configurations.Count > 1);
        yield return $"{(size.Simulated ? "Simulated: " : "")}{(several ? $"With {first.Configuration}: " : "")}{size.Describe(first)}.{(first.Provisional ? " This is provisional." : "")}";
        yield return "";
        static string With(string figure, double? extra) =>
            extra is null ? ""
            : extra == 0 ? figure
            : $"{figure} ({extra:+#,0;-#,0})";
        var rows = size.Configurations.Select(farm =>
            new[]
            {
                several ? farm.Configuration : "",
                Say.Load(farm.CapacityUsed),
                $"{farm.Density}{(farm.Provisional && several ? " (provisional)" : "")}",
                farm.DescribeLimit(size.Plan),
                With(Say.Number(farm.Hosts), farm.ExtraHosts),
                With(Say.Money(farm.Cost), farm.ExtraCost),
                farm.Cost is null ? "" : Say.Money(farm.CostPerUser),
            }
        );
        foreach (
            var line in Columns.Align([
                ["", "capacity used", "density", "limit", "hosts", "cost", "per user"],
                .. rows,
            ])
        )
        {
            yield return line;
        }

        yield return "";
        yield return "To confirm the density with a steady run:";
        foreach (var command in size.Configurations.Select(farm => farm.Confirm).Distinct())
            yield return $"  {command}";
    }
}
