using System.CommandLine;
using Harness.Analysis.Gating;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Control.Storage;

namespace Harness.Cli.Commands;

internal static class AnalyzeCommand
{
    public static Command Create()
    {
        var path = new Argument<string>("PATH") { Description = "A run's folder, or a responses CSV or workbook." };
        var reading = new ReadingOptions();
        var checks = new PipelineOptions();
        return new Command("analyze", "Print the results of a run or a responses CSV.")
        {
            path,
            reading.Threshold,
            reading.Spread,
        }
            .With([.. reading.ForTables, .. checks.Files])
            .Does(parsed =>
            {
                checks.Begin(parsed);
                var options = reading.Options(parsed);
                var run = RunSource.Open(parsed.GetRequiredValue(path), options.Imports);
                var result = options.Analyze(run);
                checks.Write(parsed, () => CheckList.Of(result));
                return RunSummary.Of(result);
            });
    }
}
