using System.CommandLine;
using Harness.Analysis.Sizing;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Protocol;

namespace Harness.Cli.Commands;

internal sealed class SizeCommand
{
    private readonly ReadingOptions _reading = new();
    private readonly SizingOptions _sizing = new();
    private readonly FarmOption _farm;

    private readonly Option<double?> _capacity = NumberOption.Create(
        "--capacity",
        "The capacity of one physical host, in sessions. Give it instead of a path to runs.",
        1,
        1_000_000
    );

    private SizeCommand() => _farm = new FarmOption(_reading, _sizing);

    public static Command Create() => new SizeCommand().Build();

    private Command Build() =>
        new Command("size", "Work out the users per host, and the hosts for a farm.") { _reading.Paths }
            .With([_capacity, _farm.File, .. _sizing.All, _reading.PhysicalHosts])
            .With([_reading.Reference, _reading.Margin, _reading.Threshold, _reading.Spread, .. _reading.ForTables])
            .Does(Run);

    private Reply Run(ParseResult parsed)
    {
        var capacity = parsed.GetValue(_capacity);
        if (capacity is not null && parsed.GetValue(_farm.File) is not null)
            throw new BadInputException(
                "--farm takes no --capacity. Give each persona its capacity in the farm's file."
            );
        if (_farm.Design(parsed) is { } design)
            return FarmSummary.Of(design);

        var hasPaths = parsed.GetValue(_reading.Paths) is { Length: > 0 };
        if (hasPaths == capacity.HasValue)
            throw new BadInputException("Give either a path or --capacity, or --farm.");
        return capacity is null ? SizeFromRuns(parsed) : SizeFromCapacity(parsed, capacity.Value);
    }

    private Reply SizeFromCapacity(ParseResult parsed, double capacity)
    {
        if (parsed.GetValue(_reading.PhysicalHosts) is not null)
            throw new BadInputException("--capacity is that of one physical host, so it takes no --physical-hosts.");
        if (parsed.GetValue(_reading.Spread) is not null)
            throw new BadInputException("--capacity is used as it is given, so it takes no --spread.");

        var plan = ReadPlan(parsed, stored: new SizingPlan());
        return SizeSummary.Of(FarmSizing.Size(capacity, plan));
    }

    private Reply SizeFromRuns(ParseResult parsed)
    {
        var study = _reading.Open(parsed);
        var plan = ReadPlan(parsed, stored: study.Sizing);
        var margin = parsed.GetValue(_reading.Margin) ?? study.Margin;
        return SizeSummary.Of(FarmSizing.Size(study, plan, margin));
    }

    private SizingPlan ReadPlan(ParseResult parsed, SizingPlan stored)
    {
        var plan = _sizing.Plan(parsed, stored);
        if (plan.Users is null)
            throw new BadInputException("Say how many users the farm is for, with --users.");
        return plan;
    }
}
