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

internal sealed class BenchCommand
{
    private const int DefaultRepeats = 5;
    private const double DefaultSeconds = 0.5;
    private const int DefaultFileMb = 256;

    private readonly Option<BenchGroup[]> _only = new("--only")
    {
        Description = "Run only these benchmarks.",
        AllowMultipleArgumentsPerToken = true,
    };

    private readonly Option<BenchLoad> _beside = new("--beside")
    {
        Description = "A background load to run while the benchmarks do. The default is idle.",
    };

    private readonly Option<double?> _repeats = NumberOption.Create(
        "--repeats",
        "How many times to run each benchmark. The default is 5. A confidence interval needs at least 3.",
        1,
        1000,
        whole: true
    );

    private readonly Option<double?> _seconds = NumberOption.Create(
        "--seconds",
        "How many seconds each figure is measured in each repeat. The default is 0.5.",
        0.01,
        3600
    );

    private readonly Option<double?> _fileMb = NumberOption.Create(
        "--file-mb",
        "The size of the disk benchmark's test file, in MB. The default is 256.",
        1,
        10_000_000,
        whole: true
    );

    private readonly Option<string> _folder = new("--folder")
    {
        Description = "The folder for the disk benchmark's test file. The default is the current folder.",
        HelpName = "DIR",
    };

    private readonly Option<string> _output = SharedOptions.Out(
        "FILE",
        "The results CSV to write. Its file name names the configuration. "
            + "If it exists, the new repeats are added to it. "
            + "The default is bench-DATE-TIME.csv."
    );

    public static Command Create() => new BenchCommand().Build();

    private static IEnumerable<string> Table(BenchResult result)
    {
        List<string[]> rows =
        [
            ["figure", "mean", "95% interval", "repeats"],
        ];
        foreach (var figure in result.Figures)
        {
            var interval = figure.Low is null ? "" : $"{Say.Number(figure.Low)} to {Say.Number(figure.High)}";
            rows.Add([figure.Metric, Say.Number(figure.Value), interval, $"{figure.Repeats}"]);
        }

        return Columns.Align(rows);
    }

    private Command Build() =>
        new Command("bench", "Run micro-benchmarks on this machine, to explain a slowdown.")
            .With([_only, _beside, _repeats, _seconds, _folder, _fileMb, _output])
            .Does(RunAsync);

    private async Task<Reply> RunAsync(ParseResult parsed)
    {
        using var signals = new Signals();
        var file = parsed.GetValue(_output) ?? $"bench-{TimeProvider.System.GetLocalNow():yyyyMMdd-HHmmss}.csv";
        WholeFile.RequireWritable(file);
        var earlier = Bench.Earlier(file);
        new FileInfo(file).Directory?.Create();

        var order = ReadOrder(parsed);
        var repeats = (int)(parsed.GetValue(_repeats) ?? DefaultRepeats);
        var (runs, notes) = await Bench.RunAsync(order, repeats, Reply.Progress, signals.Interruption.Stop);

        var result = BenchResult.Of(file, [.. earlier, .. runs], notes);
        if (result.Figures.Count == 0)
            throw new BadInputException(string.Join(' ', notes.Select(note => note.Message)));

        Export.WriteResults(file, [.. earlier, .. runs]);
        return new Reply(result, [.. Table(result), $"Wrote {file}"]) { Warnings = notes.Select(RunSummary.Describe) };
    }

    private BenchOrder ReadOrder(ParseResult parsed)
    {
        var named = parsed.GetValue(_only) ?? [];
        var groups = named.Length > 0 ? named.Distinct().ToArray() : Enum.GetValues<BenchGroup>();
        var order = new BenchOrder(
            groups,
            parsed.GetValue(_beside),
            TimeSpan.FromSeconds(parsed.GetValue(_seconds) ?? DefaultSeconds),
            Path.GetFullPath(parsed.GetValue(_folder) ?? "."),
            (int)(parsed.GetValue(_fileMb) ?? DefaultFileMb)
        );

        // The parser takes any number for an enum.
        if (!Enum.IsDefined(order.Beside) || !order.Groups.All(Enum.IsDefined))
            throw new BadInputException(
                "--only and --beside take names, not numbers. `vdi-harness bench --help` lists them."
            );
        return order;
    }
}
