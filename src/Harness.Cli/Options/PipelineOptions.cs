using System.CommandLine;
using Harness.Analysis.Gating;
using Harness.Protocol.Files;
using Harness.Reporting.Data;

namespace Harness.Cli.Options;

/// <summary>The options for a CI pipeline: <c>--junit</c>, <c>--markdown</c> and <c>--fail-on</c>.</summary>
internal sealed class PipelineOptions
{
    private readonly Option<string> _junit = new("--junit")
    {
        Description = "Also write the gates and verdicts into this JUnit XML file.",
        HelpName = "FILE",
    };

    private readonly Option<string> _markdown = new("--markdown")
    {
        Description = "Also write the gates and verdicts into this Markdown file.",
        HelpName = "FILE",
    };

    public Option<string> FailOnOption { get; } =
        new("--fail-on")
        {
            Description =
                "Exit with code 1 on a regression. "
                + "'worse' covers the capacity, the baseline, the logon and every timer. "
                + "Or name the figures, each with the share by which it may get worse: 'logon:0.1,timer.*:0.2'.",
            HelpName = "FIGURES",
        };

    public Option[] Files => [_junit, _markdown];

    public FailOn? FailOn(ParseResult parsed) =>
        parsed.GetValue(FailOnOption) is { } text ? Analysis.Gating.FailOn.Parse(text) : null;

    /// <summary>
    /// Call it first. It writes the files as failed, so that an error cannot leave an earlier result in them.
    /// </summary>
    public void Begin(ParseResult parsed)
    {
        Require(parsed.GetValue(_junit), ".xml");
        Require(parsed.GetValue(_markdown), ".md", ".markdown");
        const string Why = "The command ended without a result. Its output says why.";
        Write(parsed, () => CheckList.OfFailure(parsed.CommandResult.Command.Name, Why));
    }

    public void Write(ParseResult parsed, Func<CheckList> make)
    {
        var list = new Lazy<CheckList>(make);
        if (parsed.GetValue(_junit) is { } junit)
            WholeFile.Write(junit, CheckFiles.JUnit(list.Value));
        if (parsed.GetValue(_markdown) is { } markdown)
            WholeFile.Write(markdown, CheckFiles.Markdown(list.Value));
    }

    /// <summary>A pipeline may hand over an empty file of its own, under any name.</summary>
    private static void Require(string? file, params string[] endings)
    {
        if (file is null)
            return;
        if (new FileInfo(file) is { Exists: true, Length: > 0 })
            SharedOptions.RequireReplaceable(file, endings);
        WholeFile.RequireWritable(file);
    }
}
