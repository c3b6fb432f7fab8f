using System.CommandLine;
using Harness.Cli.Options;
using Harness.Control.Planning;
using Harness.Control.Scenarios;
using Harness.Protocol;

namespace Harness.Cli.Commands;

internal static class PlanCommand
{
    public static Command Create()
    {
        var path = SharedOptions.Scenario();
        var set = SharedOptions.Set();
        var detect = NumberOption.Share(
            "--detect",
            "The smallest loss of capacity that the experiment should detect. The default is 0.05 (5%).",
            0.001,
            0.9
        );
        var spread = NumberOption.Share(
            "--spread",
            "The standard deviation between runs of one configuration. "
                + "The default is 0.0275 for dwells and 0.03 for ramps.",
            PlanOptions.LeastSpread,
            0.5
        );
        var spreadRuns = NumberOption.Create(
            "--spread-runs",
            "How many earlier runs --spread was measured from. "
                + "With few runs, the plan allows for a larger spread.",
            3,
            1000,
            whole: true
        );
        var between = new Option<string>("--between")
        {
            Description = "The time between two runs, for the logoff, the reset and the next baseline, such as 27m.",
            HelpName = "TIME",
        };
        return new Command(
            "plan",
            "Estimate how small a difference an experiment can detect, and how long it takes. No host is touched."
        )
        {
            path,
            set,
            detect,
            spread,
            spreadRuns,
            between,
        }.Does(parsed =>
        {
            var options = new PlanOptions
            {
                Detect = parsed.GetValue(detect),
                Spread = parsed.GetValue(spread),
                SpreadRuns = (int?)parsed.GetValue(spreadRuns),
                Between = parsed.GetValue(between) is { } time ? PlanOptions.ReadTime(between.Name, time) : null,
            };
            if (options is { SpreadRuns: not null, Spread: null })
                throw new BadInputException("--spread-runs needs --spread: the spread that those runs had.");

            var plan = ScenarioFile.Load(parsed.GetRequiredValue(path), parsed.GetValue(set) ?? []);
            var outlook = ExperimentPlanner.Outlook(plan, options);
            return new Reply(outlook, outlook.Lines());
        });
    }
}
