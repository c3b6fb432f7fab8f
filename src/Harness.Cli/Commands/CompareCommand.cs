using System.CommandLine;
using Harness.Cli.Options;
using Harness.Cli.Terminal;

namespace Harness.Cli.Commands;

internal static class CompareCommand
{
    public static Command Create()
    {
        var reading = new ReadingOptions();
        return new Command("compare", "Compare configurations, with an interval and a verdict for each figure.")
        {
            reading.Paths,
        }
            .With([.. reading.ForComparing, reading.PhysicalHosts])
            .Does(parsed => ComparisonSummary.Of(reading.Compare(parsed, reading.Open(parsed))));
    }
}
