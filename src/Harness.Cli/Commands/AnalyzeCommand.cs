using System.CommandLine;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Control.Storage;

namespace Harness.Cli.Commands;

internal static class AnalyzeCommand
{
    public static Command Create()
    {
        var (path, reading) = (
            new Argument<string>("PATH") { Description = "A run's folder, or a responses CSV." },
            new ReadingOptions()
        );
        return new Command("analyze", "Print the results of a run or a responses CSV.")
        {
            path,
            reading.Threshold,
        }.Does(parsed => RunSummary.Of(reading.Options(parsed).Analyze(RunSource.Open(parsed.GetRequiredValue(path)))));
    }
}
