using Harness.Analysis.Findings;
using Harness.Analysis.Logons;
using Harness.Analysis.Results;

namespace Harness.Analysis.Imports;

/// <summary>As JSON it is what <c>import</c> prints, so its property names are a promise.</summary>
/// <param name="Findings">Those of all files.</param>
public sealed record ImportSummary(IReadOnlyList<FileSummary> Files, bool Simulated, IReadOnlyList<Finding> Findings)
{
    /// <summary>A logon may be spread over the files of several logs. It is listed with the one that it was found by.</summary>
    public static ImportSummary Of(ImportSet set)
    {
        var homes = set
            .Imports.SelectMany(import =>
                import.Events.Select(happened => (Key: (happened.Source, happened.Id, happened.At), import))
            )
            .DistinctBy(each => each.Key)
            .ToDictionary(each => each.Key, each => each.import);
        var found = set.FromEvents.ToLookup(
            each => homes[(each.First.Source, each.First.Id, each.First.At)].Name,
            each => each.Logon
        );
        var unused = set.Incomplete.Select(events => events.Pass?.Activity).ToHashSet();
        var files = set
            .Imports.Select(import => new FileSummary(
                import.Name,
                import.Format,
                import.Fingerprints.Count,
                import.Rows,
                import.BlankCells,
                import.BadCells,
                import.SkippedRows,
                import.From,
                import.To,
                [
                    .. import.Findings,
                    .. found[import.Name].Any() || (import.Events.Count > 0 && set.Incomplete.Count > 0)
                        ? set.LogonFindings
                        : [],
                ],
                [.. import.Series.Select(SeriesSummary.Of)],
                [.. import.Logons, .. found[import.Name]],
                [
                    .. PolicyPass
                        .Among(import.Events)
                        .Where(pass => pass.Kind != PassKind.Logon || unused.Contains(pass.Activity)),
                ],
                import.Trace
            )
            {
                ColumnsLeftOut = import.ColumnsLeftOut,
                Tests = import.Tests,
                LogonMs = set.WholeLogonMs(import.Logons.Concat(found[import.Name])),
            })
            .ToList();
        return new ImportSummary(
            files,
            set.Imports.Any(import => import.Simulated),
            Finding.Merge(files.SelectMany(file => file.Findings))
        );
    }
}

/// <param name="FileCount">More than one for snapshots.</param>
/// <param name="Passes">Rounds of Group Policy that are no logon.</param>
public sealed record FileSummary(
    string Path,
    string Format,
    int FileCount,
    long Rows,
    long BlankCells,
    long BadCells,
    long SkippedRows,
    DateTimeOffset? From,
    DateTimeOffset? To,
    IReadOnlyList<Finding> Findings,
    IReadOnlyList<SeriesSummary> Series,
    IReadOnlyList<Logon> Logons,
    IReadOnlyList<PolicyPass> Passes,
    Trace? Trace
)
{
    public int ColumnsLeftOut { get; init; }

    /// <summary>Over the logons that count.</summary>
    public Spread? LogonMs { get; init; }

    public IReadOnlyList<ImportedTest> Tests { get; init; } = [];

    public IReadOnlyList<Tally> Operations => Trace?.Operations ?? [];
}

public sealed record SeriesSummary(
    string Entity,
    string? Instance,
    string Metric,
    string Source,
    string Unit,
    int Count,
    double Mean,
    double Max
)
{
    internal static SeriesSummary Of(Series series)
    {
        var whole = series.Whole();
        return new(
            series.Entity,
            series.Instance,
            series.Metric,
            series.Source,
            Counter.Named(series.Metric).Unit,
            whole.Count,
            whole.Mean,
            whole.Max
        );
    }
}
