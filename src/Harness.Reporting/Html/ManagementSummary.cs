using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Sizing;
using Harness.Protocol;

namespace Harness.Reporting.Html;

/// <summary>Page one of the density report.</summary>
internal sealed class ManagementSummary
{
    private const int MostCaveats = 4;

    private readonly Comparison _comparison;
    private readonly ConfigurationResult _choice;
    private readonly Farm? _farm;
    private readonly string? _whyNotSized;

    public ManagementSummary(Comparison comparison, SizingPlan plan)
    {
        _comparison = comparison;
        try
        {
            Size = FarmSizing.Size(comparison.Study, plan);
        }
        catch (BadInputException error)
        {
            // The comparison stands without a farm.
            _whyNotSized = error.Message;
        }

        // Only a gain that the runs have shown is a reason to leave the reference.
        _choice = comparison
            .Configurations.Where(each =>
                each.CapacityVerdict == Verdict.Better && !(FarmOf(each)?.Density < Size?.Density)
            )
            .MaxBy(each => each.Capacity.Sessions)
            ?? comparison.Configurations[0];
        _farm = FarmOf(_choice);
    }

    public FarmSize? Size { get; }

    public bool IsDoubtful =>
        _farm?.Provisional != false || _comparison.Findings.Any(finding => finding.Severity == Severity.Error);

    public string Recommendation
    {
        get
        {
            var others = _comparison.Configurations.Skip(1).ToList();
            if (_farm is null)
            {
                return others.Count is > 0 and <= 2
                    ? string.Join(' ', others.Select(each => each.Answer))
                    : _choice.Answer;
            }

            var reason =
                others.Count == 0 ? ""
                : _choice != _comparison.Configurations[0] ? $" It carries more users than {_comparison.Reference}."
                : " No other configuration was shown to carry more.";
            return $"{(others.Count == 0 ? "Plan" : $"With {_choice.Name}, plan")} {(_farm.Provisional ? "provisionally " : "")}for {Size!.Describe(_farm)}.{reason}";
        }
    }

    public IReadOnlyList<Tile> Tiles =>
        _farm is null
            ?
            [
                .. _comparison
                    .Configurations.Take(4)
                    .Where(each => each.Capacity.Sessions is not null)
                    .Select(each => new Tile(each.Name, Say.Sessions(each.Capacity), Say.Count(each.ValidRuns, "run"))),
            ]
            : new[]
            {
                new Tile(
                    "Users per host",
                    $"{_farm.Density:#,0}",
                    _farm.DensityHigh > _farm.Density
                        ? $"the safe end of {Range(_farm)}"
                        : _farm.DescribeLimit(Size!.Plan)
                ),
                _farm.Hosts is { } hosts
                    ? new Tile("Hosts", $"{hosts:#,0}", $"{Say.Count(Size!.Plan.Spares, "spare")} included")
                    : null,
                _farm.Cost is null
                    ? null
                    : new Tile("Cost of the hosts", Say.Money(_farm.Cost), $"{Say.Money(_farm.CostPerUser)} per user"),
                _farm.Bottleneck is var (what, evidence)
                    ? new Tile("Bottleneck", char.ToUpperInvariant(what[0]) + what[1..], evidence)
                    : new Tile("Bottleneck", "Unknown", "no counters at saturation"),
            }
                .OfType<Tile>()
                .ToList();

    public Block[] Options
    {
        get
        {
            (string Head, bool Shown, Func<ConfigurationResult, Farm?, string> Cell)[] columns =
            [
                ("Configuration", true, (each, _) => each.Name),
                ("Runs", true, (each, _) => $"{each.ValidRuns}"),
                ("Saturates at", true, (each, _) => Say.Sessions(each.Capacity)),
                ("Users per host", Size is not null, (_, farm) =>
                    farm is null ? Say.Missing : Range(farm) + (farm.Provisional ? "\nprovisional" : "")
                ),
                ("Set by", Size is not null, (_, farm) => farm?.DescribeLimit(Size!.Plan) ?? Say.Missing),
                ("Hosts", Size?.Hosts is not null, (_, farm) => Say.Number(farm?.Hosts) + Extra(farm?.ExtraHosts)),
                ("Cost", Size?.Cost is not null, (_, farm) => Say.Money(farm?.Cost) + Extra(farm?.ExtraCost)),
                ("Per user", Size?.Cost is not null, (_, farm) => Say.Money(farm?.CostPerUser)),
            ];
            var shown = columns.Where(column => column.Shown).ToList();
            return
            [
                new Table(
                    shown.ConvertAll(column => column.Head),
                    [
                        .. _comparison.Configurations.Select(each =>
                            shown.Select(column => column.Cell(each, FarmOf(each))).ToArray()
                        ),
                    ]
                ),
                new Bullets([.. _comparison.Configurations.Skip(1).Select(each => each.Answer)]),
            ];
        }
    }

    public Block Caveats
    {
        get
        {
            var grave = Finding
                .Merge([.. Size?.Findings ?? [], .. _comparison.Findings])
                .Where(finding => finding.Severity != Severity.Info)
                .ToList();
            string?[] caveats =
            [
                _whyNotSized is null ? null : $"No farm is sized. {_whyNotSized}",
                _comparison.Findings.FirstOrDefault(finding => finding.Id == SharedVm.Id)?.Message,
                .. grave.Take(MostCaveats).Select(finding => finding.Message),
                grave.Count > MostCaveats
                    ? $"There {(grave.Count == MostCaveats + 1 ? "is" : "are")} {Say.Count(grave.Count - MostCaveats, "more warning")} under Findings."
                    : null,
                Size is { Hosts: null } ? "The number of users was not given, so there is no count of hosts." : null,
                Size is { Hosts: not null, Plan: var plan }
                    ? $"The farm allows for {plan.Concurrency:0%} of the users at once, and for {plan.Growth:0%} growth."
                    : null,
                "The figures hold for this workload on these hosts. Compare its CPU and memory per user with production, and confirm the density with a steady run.",
            ];
            return new Bullets([.. caveats.OfType<string>()]);
        }
    }

    private static string Range(Farm farm) =>
        farm.DensityHigh > farm.Density ? $"{farm.Density:#,0} to {farm.DensityHigh:#,0}" : $"{farm.Density:#,0}";

    private static string Extra(double? amount) => amount is null or 0 ? "" : $"\n{amount:+#,0;-#,0}";

    private Farm? FarmOf(ConfigurationResult configuration) =>
        Size?.Configurations.FirstOrDefault(farm => farm.Configuration == configuration.Name);
}
