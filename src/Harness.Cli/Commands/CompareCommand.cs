using System.CommandLine;
using Harness.Analysis.Gating;
using Harness.Cli.Options;
using Harness.Cli.Terminal;

namespace Harness.Cli.Commands;

internal static class CompareCommand
{
    public static Command Create()
    {
        var reading = new ReadingOptions();
        var checks = new PipelineOptions();
        return new Command(
            "compare",
            "Compare configurations, with a confidence interval and a verdict for each figure."
        )
        {
            reading.Paths,
        }
            .With([.. reading.ForComparing, reading.PhysicalHosts, checks.FailOnOption, .. checks.Files])
            .Does(parsed =>
            {
                checks.Begin(parsed);
                var failOn = checks.FailOn(parsed);
                var comparison = reading.Compare(parsed, reading.Open(parsed));
                var judged = failOn is null ? null : Regressions.Of(comparison, failOn);
                checks.Write(parsed, () => CheckList.Of(comparison, judged ?? [], withGates: false));

                if (judged is null)
                    return ComparisonSummary.Of(comparison);
                return ComparisonSummary.Of(comparison with { Checks = judged }).With(judged);
            });
    }
}
