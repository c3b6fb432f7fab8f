using System.CommandLine;
using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Control.ThisMachine;
using Harness.Protocol;
using Harness.Protocol.Files;
using Harness.Protocol.Messages;
using Harness.Reporting;

namespace Harness.Cli.Commands;

internal static class BenchCommand
{
    public static Command Create()
    {
        var only = new Option<BenchGroup[]>("--only")
        {
            Description = "Only these benchmarks.",
            AllowMultipleArgumentsPerToken = true,
        };
        var beside = new Option<BenchLoad>("--beside")
        {
            Description = "A load to run them beside. The default is idle.",
        };
        var repeats = Number.Option(
            "--repeats",
            "Rounds of all benchmarks. The default is 5, and an interval needs 3.",
            1,
            1000,
            whole: true
        );
        var seconds = Number.Option(
            "--seconds",
            "How long each figure is measured in a round. The default is 0.5.",
            0.01,
            3600
        );
        var size = Number.Option(
            "--file-mb",
            "The size of the disk's test file. The default is 256.",
            1,
            10_000_000,
            whole: true
        );
        var folder = new Option<string>("--folder")
        {
            Description = "Where that file goes. The default is the current folder.",
            HelpName = "DIR",
        };
        var output = SharedOptions.Out(
            "FILE",
            "The results CSV, whose name is the configuration's. Repeats are added to one that exists. The default is bench-DATE-TIME.csv."
        );
        return new Command("bench", "Run micro-benchmarks on this machine, to explain a slowdown.")
        {
            only,
            beside,
            repeats,
            seconds,
            folder,
            size,
            output,
        }.Does(async parsed =>
        {
            using var signals = new Signals();
            var file = parsed.GetValue(output) ?? $"bench-{TimeProvider.System.GetLocalNow():yyyyMMdd-HHmmss}.csv";
            WholeFile.RequireWritable(file);
            var earlier = Bench.Earlier(file);
            new FileInfo(file).Directory?.Create();
            var order = new BenchOrder(
                parsed.GetValue(only) is [_, ..] groups ? [.. groups.Distinct()] : Enum.GetValues<BenchGroup>(),
                parsed.GetValue(beside),
                TimeSpan.FromSeconds(parsed.GetValue(seconds) ?? 0.5),
                Path.GetFullPath(parsed.GetValue(folder) ?? "."),
                (int)(parsed.GetValue(size) ?? 256)
            );
            if (!Enum.IsDefined(order.Beside) || !order.Groups.All(Enum.IsDefined))
                throw new BadInputException("--only and --beside take names, and no numbers.");

            var (runs, notes) = await Bench.RunAsync(
                order,
                (int)(parsed.GetValue(repeats) ?? 5),
                Reply.Progress,
                signals.Interruption.Stop
            );
            var result = BenchResult.Of(file, [.. earlier, .. runs], notes);
            if (result.Figures.Count == 0)
                throw new BadInputException(string.Join(' ', notes.Select(note => note.Message)));
            Export.WriteResults(file, [.. earlier, .. runs]);
            var rows = result.Figures.Select(figure =>
                new[]
                {
                    figure.Metric,
                    Say.Number(figure.Value),
                    figure.Low is null ? "" : $"{Say.Number(figure.Low)} to {Say.Number(figure.High)}",
                    $"{figure.Repeats}",
                }
            );
            return new Reply(
                result,
                [
                    .. Columns.Align([
                        ["figure", "mean", "95% interval", "repeats"],
                        .. rows,
                    ]),
                    $"Wrote {file}",
                ]
            )
            {
                Warnings = notes.Select(RunSummary.Describe),
            };
        });
    }
}
