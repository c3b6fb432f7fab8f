using System.CommandLine;
using Harness.Analysis.Sizing;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Protocol;

namespace Harness.Cli.Commands;

internal static class SizeCommand
{
    public static Command Create()
    {
        var reading = new ReadingOptions();
        var sizing = new SizingOptions();
        var farm = new FarmOption(reading, sizing);
        var capacity = Number.Option(
            "--capacity",
            "The capacity of one physical host, in place of a path.",
            1,
            1_000_000
        );
        return new Command("size", "Work out the users per host, and the hosts for a farm.") { reading.Paths, capacity }
            .With([
                farm.File,
                .. sizing.All,
                reading.PhysicalHosts,
                reading.Reference,
                reading.Margin,
                reading.Threshold,
                reading.Spread,
            ])
            .With(reading.ForTables)
            .Does(parsed =>
            {
                var given = parsed.GetValue(capacity);
                if (given is not null && parsed.GetValue(farm.File) is not null)
                    throw new BadInputException("--farm takes no --capacity. The farm's personas have them.");
                if (farm.Design(parsed) is { } design)
                    return FarmSummary.Of(design);
                if (given is null == parsed.GetValue(reading.Paths) is null or [])
                    throw new BadInputException("Give either a path or --capacity, or --farm.");
                if (given is not null && parsed.GetValue(reading.PhysicalHosts) is not null)
                {
                    throw new BadInputException(
                        "--capacity is that of one physical host, so it takes no --physical-hosts."
                    );
                }
                if (given is not null && parsed.GetValue(reading.Spread) is not null)
                    throw new BadInputException("--capacity is used as it is given, so it takes no --spread.");

                var study = given is null ? reading.Open(parsed) : null;
                var plan = sizing.Plan(parsed, study?.Sizing ?? new SizingPlan());
                if (plan.Users is null)
                    throw new BadInputException("Say how many users the farm is for, with --users.");
                if (study is null)
                    return SizeSummary.Of(FarmSizing.Size(given!.Value, plan));

                var margin = parsed.GetValue(reading.Margin) ?? study.Margin;
                return SizeSummary.Of(FarmSizing.Size(study, plan, margin));
            });
    }
}
