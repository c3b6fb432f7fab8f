using System.Text.RegularExpressions;
using Harness.Monitoring.Csv;

namespace Harness.Monitoring.Results;

/// <summary>A spreadsheet's own averages would pass for runs, and shrink the spread.</summary>
internal static partial class SummaryRows
{
    /// <summary>In any language, those are the rows without a number among runs that have one.</summary>
    public static List<CsvRow> Find(CsvTable table)
    {
        var configuration = table.Column("configuration") ?? table.Column("date")!.Value;
        var run = table.Column("run");
        string RunOf(CsvRow row) => run is { } column ? row[column] : "";
        bool IsNumbered(CsvRow row) => RunOf(row).Any(char.IsDigit);
        var numbered = table
            .Rows.Where(IsNumbered)
            .ToLookup(row => row.Name(configuration), StringComparer.OrdinalIgnoreCase);

        bool IsSummary(CsvRow row)
        {
            var lacksNumber = !IsNumbered(row) && numbered[row.Name(configuration)].Count() >= 2;
            var label = RunOf(row).Length > 0 ? RunOf(row) : row.Name(configuration);
            return lacksNumber || Total().IsMatch(row.Name(configuration)) || Summary().IsMatch(label);
        }

        // A line of text under the table would pass for a configuration without figures.
        var named = table.Rows.ToLookup(row => row.Name(configuration), StringComparer.OrdinalIgnoreCase);
        bool IsRemark(CsvRow row) =>
            row[configuration].Length > 0 && named[row.Name(configuration)].All(each => each.FilledCells == 1);

        return [.. table.Rows.Where(row => IsSummary(row) || IsRemark(row))];
    }

    [GeneratedRegex(
        @"^((.+ )?(average|avg|mean|median|total|stdev)|sum|std ?dev|sd|min|max)\W*$",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Summary();

    /// <summary>Narrower, because a configuration may well be called "max" or "on average".</summary>
    [GeneratedRegex(@"^((grand )?total|sum|average|mean|median)\W*$", RegexOptions.IgnoreCase)]
    private static partial Regex Total();
}
