using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Sizing;

namespace Harness.Reporting.Pages;

/// <summary>Page one of the density report.</summary>
internal sealed class ManagementSummary(Comparison comparison)
{
    private const int MostCaveats = 4;
    private const int MostTiles = 4;

    /// <summary>The answers of more contenders than this do not fit in the headline.</summary>
    private const int MostAnswers = 2;

    private readonly Recommendation _recommendation = comparison.Recommendation;
    private readonly FarmSize? _size = comparison.Sizing.Size;
    private readonly SizingPlan _plan = comparison.Sizing.Plan;

    public bool IsDoubtful =>
        _recommendation is { Farm: null } or { Provisional: true }
        || comparison.Findings.Any(finding => finding.Severity == Severity.Error);

    /// <summary>The comparison stands without a farm, and is then the answer.</summary>
    public string Headline
    {
        get
        {
            if (_size is not null)
                return _recommendation.Answer;
            var others = comparison.Configurations.Skip(1).ToList();
            return others.Count is > 0 and <= MostAnswers
                ? string.Join(' ', others.Select(each => each.Answer))
                : comparison.Configurations[0].Answer;
        }
    }

    public IReadOnlyList<Tile> Tiles =>
        [.. VerdictTiles(), .. _recommendation.Farm is { } farm ? TilesOf(farm) : CapacityTiles()];

    public Block[] Options
    {
        get
        {
            var columns = Columns().ToList();
            var rows = comparison.Configurations.Select(each =>
                columns.Select(column => column.Cell(each, FarmOf(each))).ToArray()
            );
            return
            [
                new Table(columns.ConvertAll(column => column.Head), [.. rows]),
                .. Legend(),
                new Bullets([.. comparison.Configurations.Skip(1).Select(each => each.Answer), .. WithoutOutliers()]),
            ];
        }
    }

    public Block Caveats
    {
        get
        {
            // The findings of the sizing come first, since they say why a density is provisional and must not be the
            // ones that are cut.
            var warnings = Finding
                .Merge([.. comparison.SizingFindings, .. comparison.Findings])
                .Where(finding => finding.Severity != Severity.Info && !IsInHeadline(finding))
                .ToList();
            var cut = warnings.Count - MostCaveats;
            string?[] caveats =
            [
                _size is null ? _recommendation.Answer : null,
                comparison.Findings.FirstOrDefault(finding => finding.Id == SharedVm.Id)?.Message,
                .. warnings.Take(MostCaveats).Select(finding => finding.Message),
                cut > 0 ? $"See Findings for {Say.Count(cut, "more warning")}." : null,
                _size is { Hosts: null } ? "The number of users was not given, so there is no count of hosts." : null,
                comparison.Configurations.Count == 1 ? _recommendation.GivesUp : null,
                _recommendation.Assumptions,
                "The figures hold for this workload on these hosts. "
                    + "Compare its CPU and memory per user with production, "
                    + "and confirm the density with a steady run.",
            ];
            return new Bullets([.. caveats.OfType<string>()]);
        }
    }

    private IEnumerable<Block> Legend()
    {
        var hasExtra = _size?.Configurations.Any(farm => farm.ExtraHosts is not (null or 0)) == true;
        string?[] sentences =
        [
            _size?.Cost is null ? null : _plan.DescribePrice(),
            hasExtra ? $"Below a number of hosts or a cost is its difference from {comparison.Reference}." : null,
        ];
        if (sentences.Any(sentence => sentence is not null))
            yield return new Paragraph(string.Join(' ', sentences.OfType<string>()));
    }

    /// <summary>The verdict is what an experiment with <c>repeats: auto</c> was made for.</summary>
    private IEnumerable<Tile> VerdictTiles()
    {
        if (comparison.Configurations is not [_, { Decision: { } decision }])
            yield break;
        var evidence = decision.Interval is null
            ? "no interval"
            : $"{decision.Ratio:0.0%} of {decision.Reference}; {decision.Interval}";
        yield return new Tile(
            $"Capacity of {decision.Configuration}",
            Say.Capital(Say.Word(decision.Verdict)),
            evidence
        );
    }

    private IEnumerable<Tile> CapacityTiles() =>
        comparison
            .Configurations.Take(MostTiles)
            .Where(each => each.Capacity.Sessions is not null)
            .Select(each => new Tile(
                each.Name,
                Say.Sessions(each.Capacity),
                Say.Count(each.ValidRuns, "run") + (each.ProvisionalBecause is null ? "" : "; provisional")
            ));

    private IEnumerable<Tile> TilesOf(Farm farm)
    {
        var mark = _recommendation.Provisional ? "provisional; " : "";
        var basis =
            farm.DensityHigh > farm.Density ? $"the safe end of {DensityRange(farm)}" : farm.DescribeLimit(_plan);
        yield return new Tile("Users per host", Say.Load(farm.Density), mark + basis);
        if (farm.Hosts is not null)
        {
            var spares = Say.Count(_plan.Spares, "spare");
            yield return new Tile("Hosts", Say.Number(farm.Hosts), $"{mark}{spares} included");
        }
        if (farm.Cost is not null)
        {
            var perHost = Say.Price(_plan.HostPrice, _plan.Currency);
            var note = $"{mark}{perHost} per host, {Money(farm.CostPerUser)} per user";
            yield return new Tile("Cost of the hosts", Money(farm.Cost), note);
        }
        yield return farm.Bottleneck is { } bottleneck
            ? RunTiles.Of(bottleneck)
            : new Tile("Bottleneck", "Unknown", WhyNoBottleneck(farm));
    }

    private IEnumerable<Column> Columns()
    {
        yield return new("Configuration", (each, _) => each.Name + (IsChosen(each) ? "\nrecommended" : ""));
        yield return new("Runs", (each, _) => $"{each.ValidRuns}");
        yield return new("Saturates at", (each, _) =>
            Say.Sessions(each.Capacity) + OnHosts(each) + WithoutOutlier(each.Outlier)
        );
        if (_size is null)
            yield break;
        yield return new("Users per host", (_, farm) =>
            farm is null ? Say.Missing : DensityRange(farm) + ProvisionalMark(farm)
        );
        yield return new("Set by", (_, farm) => farm is null ? Say.Missing : SetBy(farm));
        if (_size.Hosts is not null)
            yield return new("Hosts", (_, farm) =>
                Say.Number(farm?.Hosts) + Extra(farm?.ExtraHosts, "fewer", Say.Number)
            );
        if (_size.Cost is null)
            yield break;
        yield return new("Cost of the hosts", (_, farm) => Money(farm?.Cost) + Extra(farm?.ExtraCost, "less", Money));
        yield return new("Cost per user", (_, farm) => Money(farm?.CostPerUser));
    }

    /// <summary>What each farm would be without its outlier. For the recommended one, the headline says so.</summary>
    private IEnumerable<string> WithoutOutliers() =>
        from farm in _size?.Configurations ?? []
        where farm.WithoutOutlier is not null && farm.Configuration != _recommendation.Configuration
        select $"{farm.Configuration} has an outlying run. {farm.WithoutOutlier!.Describe()}";

    private bool IsChosen(ConfigurationResult configuration) =>
        comparison.Configurations.Count > 1 && configuration.Name == _recommendation.Configuration;

    private string OnHosts(ConfigurationResult configuration) =>
        StudyBlocks.OnHosts(comparison.Study.Configurations.First(each => each.Name == configuration.Name));

    private string SetBy(Farm farm) =>
        farm.DescribeLimit(_plan)
        + (farm.Limit == DensityLimit.Headroom ? $"\nbelow {Say.Load(farm.CapacityUsed)}" : "");

    private string WhyNoBottleneck(Farm farm) =>
        comparison.Configurations.First(each => each.Name == farm.Configuration).Capacity.Reached
            ? "no counters at saturation"
            : "the capacity was not reached";

    /// <summary>
    /// When only the recommended density is provisional, the headline has said all that this finding does.
    /// </summary>
    private bool IsInHeadline(Finding finding) =>
        finding.Id == "provisional"
        && _size!.Configurations.All(farm =>
            !farm.Provisional || farm.Configuration == _recommendation.Farm?.Configuration
        );

    private static string WithoutOutlier(Outlier? outlier) =>
        outlier is null ? "" : $"\n{Say.Load(outlier.CapacityWithout.Sessions)} without run {outlier.Run}";

    private static string ProvisionalMark(Farm farm) => farm.Provisional ? "\nprovisional" : "";

    private static string DensityRange(Farm farm) =>
        farm.DensityHigh > farm.Density
            ? $"{Say.Load(farm.Density)} to {Say.Load(farm.DensityHigh)}"
            : Say.Load(farm.Density);

    private static string Extra(double? extra, string less, Func<double?, string> spell) =>
        extra is { } amount and not 0 ? $"\n{Say.MoreOr(less, amount, spell(Math.Abs(amount)))}" : "";

    private string Money(double? amount) => Say.Money(amount, _plan.Currency);

    private Farm? FarmOf(ConfigurationResult configuration) =>
        _size?.Configurations.FirstOrDefault(farm => farm.Configuration == configuration.Name);

    private sealed record Column(string Head, Func<ConfigurationResult, Farm?, string> Cell);
}
