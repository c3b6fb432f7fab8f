using System.Text.RegularExpressions;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Monitoring.Csv;
using Harness.Protocol;

namespace Harness.Monitoring;

/// <summary>A row for each run and a column for each figure, as people keep Login VSI's or a benchmark's results.</summary>
internal static partial class ResultsCsv
{
    private static readonly string[] NoFigures =
    [
        "configuration",
        "run",
        "valid",
        "simulated",
        "physical_hosts",
        "date",
        "time",
        "started",
        "left_out",
        "note",
        "notes",
        "comment",
    ];

    public static Study Read(CsvTable all, IReadOnlyDictionary<string, Direction> directions)
    {
        var (configuration, run, hostCount) = (
            all.Column("configuration")!.Value,
            all.Column("run"),
            all.Column("physical_hosts")
        );
        // A spreadsheet's own averages would pass for runs, and shrink the spread.
        // In any language, those are the rows without a number among runs that have one.
        bool IsNumbered(CsvRow row) => run is { } named && row[named].Any(char.IsDigit);
        var numbered = all.Rows.Where(IsNumbered).ToLookup(row => row[configuration], StringComparer.OrdinalIgnoreCase);
        var table = all.With(
            all.Rows.Where(row =>
                (IsNumbered(row) || numbered[row[configuration]].Count() < 2)
                && !Total().IsMatch(row[configuration])
                && !Summary().IsMatch(run is { } named && row[named].Length > 0 ? row[named] : row[configuration])
            )
        );
        if (table.Rows.Count == 0)
            throw new BadInputException($"{table.Path}: there are no runs under the header.");

        var columns = Enumerable
            .Range(0, table.Header.Count)
            .Where(i => table.Header[i].Trim().Length > 0 && !NoFigures.Contains(GivenFigure.Metric(table.Header[i])))
            .ToLookup(i => table.Rows.Any(row => LikeNumber().IsMatch(Bare(row[i]))));
        var figures = columns[true]
            .Select(i =>
                (
                    Column: i,
                    Figure: GivenFigure.Named(table.Header[i], directions),
                    Values: table.Numbers(i, bare: Bare)
                )
            )
            .ToList();
        if (figures.Count == 0)
        {
            throw new BadInputException(
                $"{table.Path}: beside 'configuration' and 'run' it needs a column of numbers, such as 'capacity'."
            );
        }

        if (figures.GroupBy(figure => figure.Figure.Metric).FirstOrDefault(alike => alike.Count() > 1) is { } twice)
        {
            throw new BadInputException(
                $"{table.Path}: more than one column is named '{twice.Key}'. Remove or rename all but one."
            );
        }

        var hosts = hostCount is null ? null : table.Numbers(hostCount.Value, whole: true);

        var runs = new List<(string Configuration, Replicate Run)>();
        var seen = new HashSet<string>(StringComparer.OrdinalIgnoreCase);
        foreach (var (row, i) in table.Rows.Select((row, i) => (row, i)))
        {
            var name = run is { } column && row[column].Length > 0 ? row[column] : $"line {row.Line}";
            if (row[configuration].Length == 0)
            {
                throw table.Problem(
                    row,
                    "'configuration' is empty. Name it in every row; merged cells are saved only in their first."
                );
            }

            if (!seen.Add($"{row[configuration]}\n{name}"))
            {
                throw table.Problem(
                    row,
                    $"run '{name}' of '{row[configuration]}' is listed twice. Each row must be a run of its own."
                );
            }

            if (hosts?[i] is { } count && (count is < 1 or > 10_000 || count % 1 != 0))
                throw table.Problem(row, "'physical_hosts' must be a whole number from 1 to 10,000.");
            var given = figures
                .Where(figure => figure.Values[i] is not null)
                .Select(figure => new Reading(
                    figure.Figure,
                    figure.Values[i]!.Value,
                    AtLeast().IsMatch(row[figure.Column])
                ))
                .ToList();
            runs.Add(
                (
                    row[configuration],
                    new Replicate(name)
                    {
                        Given = given,
                        PhysicalHosts = (int?)hosts?[i],
                        Simulated = table.Says(row, "simulated", true),
                        LeftOut =
                            table.Says(row, "valid", false) ? "it is marked as not valid"
                            : given.Count == 0 ? "it has no figures"
                            : null,
                    }
                )
            );
        }
        return new Study(
            Path.GetFileNameWithoutExtension(table.Path),
            [
                .. runs.GroupBy(
                    row => row.Configuration,
                    row => row.Run,
                    (name, own) => new Configuration(name, [.. own]),
                    StringComparer.OrdinalIgnoreCase
                ),
            ]
        )
        {
            Notes =
            [
                .. Notes(
                    [.. all.Rows.Except(table.Rows).Select(row => row.Line)],
                    [
                        .. columns[false]
                            .Where(i => table.Rows.Any(row => Bare(row[i]).Length > 0))
                            .Select(i => table.Header[i]),
                    ]
                ),
            ],
        };
    }

    private static string Bare(string cell) =>
        NumberCells.NotMeasured().IsMatch(cell) ? "" : AtLeast().Replace(cell, "");

    private static IEnumerable<Finding> Notes(List<int> summaries, IReadOnlyList<string> textColumns)
    {
        if (summaries.Count > 0)
        {
            yield return Finding.Info(
                "summary-rows",
                $"{Say.Count(summaries.Count, "row")} looked like averages or totals, and did not count as runs: line {string.Join(", ", summaries.Take(20))}.",
                "If one is a run, give it a number like the others."
            );
        }

        if (textColumns.Count > 0)
        {
            yield return Finding.Info(
                "text-columns",
                $"These columns hold no numbers, and were not compared: {string.Join(", ", textColumns)}.",
                "If one is a figure, leave only numbers in its cells."
            );
        }
    }

    [GeneratedRegex(
        @"^((.+ )?(average|avg|mean|median|total|stdev)|sum|std ?dev|sd|min|max)\W*$",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Summary();

    /// <summary>Narrower, because a configuration may well be called "max" or "on average".</summary>
    [GeneratedRegex(@"^((grand )?total|sum|average|mean|median)\W*$", RegexOptions.IgnoreCase)]
    private static partial Regex Total();

    [GeneratedRegex(@"^(>=?|≥|at least)\s*", RegexOptions.IgnoreCase)]
    private static partial Regex AtLeast();

    /// <summary>A number with a unit is meant as a figure too, and must be refused rather than passed over. A date is not.</summary>
    [GeneratedRegex(@"^(?!\d+\.\d\d?\.\d)[+-]?[\d.,'’\s]+([eE][+-]?\d+|%|ms|s|users|sessions)?$")]
    private static partial Regex LikeNumber();
}
