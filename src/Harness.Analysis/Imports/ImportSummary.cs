using Harness.Analysis.Findings;
using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Protocol.Windows;

namespace Harness.Analysis.Imports;

/// <summary>As JSON it is what <c>import</c> prints, so its property names are a promise.</summary>
/// <param name="Findings">The findings of all files.</param>
public sealed record ImportSummary(IReadOnlyList<FileSummary> Files, bool Simulated, IReadOnlyList<Finding> Findings)
{
    /// <summary>
    /// A logon may be spread over the files of several logs. It is listed with the one that it was found by.
    /// </summary>
    public static ImportSummary Of(ImportSet set)
    {
        var logonsByFile = LogonsByFile(set);
        var files = set.Imports.Select(import => Summarize(import, [.. logonsByFile[import.Name]], set)).ToList();
        var isSimulated = set.Imports.Any(import => import.Simulated);
        return new ImportSummary(files, isSimulated, Finding.Merge(files.SelectMany(file => file.Findings)));
    }

    private static ILookup<string, Logon> LogonsByFile(ImportSet set)
    {
        static (LogSource, int, DateTimeOffset) KeyOf(LogEvent happened) => (happened.Source, happened.Id, happened.At);

        var firstFileWith = new Dictionary<(LogSource, int, DateTimeOffset), string>();
        foreach (var import in set.Imports)
        {
            foreach (var happened in import.Events)
                firstFileWith.TryAdd(KeyOf(happened), import.Name);
        }

        return set.FromEvents.ToLookup(found => firstFileWith[KeyOf(found.First)], found => found.Logon);
    }

    private static FileSummary Summarize(Import import, List<Logon> logonsFromEvents, ImportSet set)
    {
        var hasLogonEvents = logonsFromEvents.Count > 0 || (import.Events.Count > 0 && set.Incomplete.Count > 0);
        var logonFindings = hasLogonEvents ? set.LogonFindings : [];
        List<Logon> logons = [.. import.Logons, .. logonsFromEvents];

        var unusedPasses = set.Incomplete.Select(events => events.Pass?.Activity).ToHashSet();
        var passes = PolicyPass
            .Among(import.Events)
            .Where(pass => pass.Kind != PassKind.Logon || unusedPasses.Contains(pass.Activity));

        return new FileSummary(
            import.Name,
            import.Format,
            import.Fingerprints.Count,
            import.Rows,
            import.BlankCells,
            import.BadCells,
            import.SkippedRows,
            import.From,
            import.To,
            [.. import.Findings, .. logonFindings],
            [.. import.Series.Select(SeriesSummary.Of)],
            logons,
            [.. passes],
            import.Trace
        )
        {
            ColumnsLeftOut = import.ColumnsLeftOut,
            Tests = import.Tests,
            LogonMs = set.WholeLogonMs(logons),
        };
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

    /// <summary>The times of the logons that count.</summary>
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
