using System.CommandLine;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Results;
using Harness.Control.Studies;

namespace Harness.Cli.Options;

/// <summary>How stored runs are read. Each command offers only the options that bear on it.</summary>
internal sealed class ReadingOptions
{
    public Argument<string[]> Paths { get; } =
        new("[NAME=]PATH[,PATH]")
        {
            Description =
                "Experiments, runs, responses CSVs, a results CSV, or other tools' exports and folders of them. "
                + "Join the runs of one configuration with commas. "
                + "The first configuration is the reference.",
            Arity = ArgumentArity.OneOrMore,
        };

    public Option<double?> Threshold { get; } =
        NumberOption.Create(
            "--threshold-ms",
            "The response time that counts as too slow, in ms. It replaces the scenario's threshold.",
            0.001,
            3_600_000
        );

    public Option<double?> Spread { get; } =
        NumberOption.Share(
            "--spread",
            "The standard deviation between runs to assume for the confidence interval of a single run. "
                + "The default is 0.03 (3%).",
            0,
            0.5
        );

    public Option<double?> PhysicalHosts { get; } =
        NumberOption.Create(
            "--physical-hosts",
            "How many physical hosts carried the load, for runs that did not record it.",
            1,
            10_000,
            whole: true
        );

    public Option<string> Reference { get; } =
        new("--reference") { Description = "The configuration that the others are compared with.", HelpName = "NAME" };

    public Option<double?> Margin { get; } =
        NumberOption.Share(
            "--margin",
            "A difference smaller than this share counts as equivalent. "
                + "The default is experiment.margin, or 0.03 (3%). "
                + "An experiment with 'repeats: auto' keeps its own margin.",
            0.0001,
            0.5
        );

    public Option<string[]> Higher { get; } =
        new("--higher") { Description = "A column of a results CSV in which more is better.", HelpName = "COLUMN" };

    public Option<string[]> Lower { get; } =
        new("--lower") { Description = "A column of a results CSV in which less is better.", HelpName = "COLUMN" };

    public Option<bool> HideNames { get; } =
        new("--hide-names")
        {
            Description = "Replace the names of users and hosts, and leave out text that could hold them.",
        };

    public Option<string> Replicates { get; } =
        new Option<string>("--replicates")
        {
            Description =
                "When other tools' exports are compared: whether each machine or each day counts as one run. "
                + "The default is machines, or days if there are enough days but too few machines.",
        }.AcceptOnlyFromAmong("machines", "days");

    public ImportFlags Imports { get; } = new();

    /// <summary>The options that bear on a responses CSV or a results CSV.</summary>
    public Option[] ForTables =>
        [.. Imports.All.Where(option => option.Name is "--column" or "--encoding" or "--date-order")];

    public Option[] ForComparing => [Reference, Margin, Threshold, Spread, Higher, Lower, Replicates, .. Imports.All];

    /// <summary>The run, when a study is nothing more than one.</summary>
    public static RunResult? OnlyRun(Study study) =>
        study is { IsExperiment: false, Configurations: [{ Runs: [{ Result: { } result }] }] } ? result : null;

    public StudyOptions Options(ParseResult parsed) =>
        new()
        {
            ThresholdMs = parsed.GetValue(Threshold),
            Spread = parsed.GetValue(Spread),
            PhysicalHosts = (int?)parsed.GetValue(PhysicalHosts),
            Reference = parsed.GetValue(Reference),
            HideNames = parsed.GetValue(HideNames),
            Margin = parsed.GetValue(Margin),
            Imports = Imports.Options(parsed),
            Replicates = parsed.GetValue(Replicates) is { } kind
                ? Enum.Parse<ReplicateKind>(kind, ignoreCase: true)
                : null,
            Directions = StudySource.Directions(parsed.GetValue(Higher) ?? [], parsed.GetValue(Lower) ?? []),
        };

    public Study Open(ParseResult parsed) => StudySource.Open(parsed.GetRequiredValue(Paths), Options(parsed));

    public Comparison Compare(ParseResult parsed, Study study) =>
        StudyAnalysis.Compare(study, parsed.GetValue(Margin) ?? study.Margin);
}
