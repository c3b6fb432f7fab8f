using System.Text.RegularExpressions;
using Harness.Monitoring.ControlUp;
using Harness.Monitoring.Csv;

namespace Harness.Monitoring.Importing;

/// <summary>
/// Says what a file is that no importer knows, and what to do about it. Its text stays out, since it may hold anything.
/// </summary>
internal static partial class UnknownFile
{
    public const string Kinds =
        "ControlUp, Perfmon, esxtop, vCenter chart, Get-Stat or Process Monitor CSV, Windows event XML, "
        + "replies of Citrix Monitor or Login Enterprise, "
        + "and the results of Login VSI 4, DiskSpd, fio, Iometer or PassMark";

    public static string Explain(ExportFile file) => OtherFormat(file) ?? OtherText(file);

    /// <returns>Null when it may be a table.</returns>
    public static string? OtherFormat(ExportFile file) =>
        file.Head.TrimStart() switch
        {
            "" => "the file is empty.",
            var head when head.StartsWith("PML_", StringComparison.Ordinal) =>
                "this is Process Monitor's own format. Open it there, and save it as CSV with the Duration column.",
            _ when Path.GetExtension(file.Path).Equals(".blg", StringComparison.OrdinalIgnoreCase) =>
                "this is Perfmon's own format. Convert it with `relog FILE -f csv -o FILE.csv`.",
            var head when head.StartsWith("%PDF", StringComparison.Ordinal) =>
                "this is a PDF document. Export the data itself as CSV.",
            var head when head.Contains('\0') =>
                "it is not text, or it is UTF-16 without a byte order mark, which needs --encoding utf-16.",
            var head when Json().IsMatch(head) =>
                "this is JSON, but not of fio, Login Enterprise or Citrix Monitor. Export the data as CSV.",
            var head when head.Contains("<procmon>", StringComparison.Ordinal) =>
                "this is Process Monitor's XML. Save the trace as CSV, with the Duration column.",
            var head when Markup().IsMatch(head) =>
                "this is XML or HTML, with neither Windows events nor DiskSpd's results. "
                    + "Export a table as CSV, or events with `wevtutil qe LOG /f:xml`.",
            _ => null,
        };

    private static string OtherText(ExportFile file)
    {
        bool HasColumn(string name) => CsvHeader.WithColumn(file, name) is not null;

        if (file.Options.Encoding is { } encoding && !encoding.IsSingleByte && !file.Head.Contains('\n'))
            return $"read as {encoding.WebName}, it has no lines. Check --encoding.";
        if (file.Head.Contains("Input parameters:", StringComparison.Ordinal))
            return "this is DiskSpd's output, but it ends before the results. Run the test again.";
        if (file.Head.Contains("Run status group 0", StringComparison.Ordinal))
            return "this is fio's text output. Run fio with --output-format=json.";
        if (file.Head.Contains("'Test Type", StringComparison.Ordinal))
            return "this is a file of Iometer, but it has no results. Give the results.csv of a finished test.";
        if (Layout.StatedView(file) is { } view)
        {
            var known = string.Join(", ", View.All.Select(each => each.Name));
            return $"this is ControlUp's {view} view. These are read: {known}.";
        }

        if (GetStatOnScreen().IsMatch(file.Head))
            return "this is Get-Stat's output as the screen shows it. Pipe it to Export-Csv.";
        if (JsonAfterText().IsMatch(file.Head))
            return "this is JSON with other text before it, such as HTTP headers or a comment. Keep only the JSON.";
        if (HasColumn("response_ms"))
            return "it holds responses, and is not an export. Give it to `vdi-harness analyze`.";
        if (HasColumn("configuration"))
            return "it holds results, and is not an export. Give it to `vdi-harness compare`.";
        if (HasColumn("Event ID") || (HasColumn("TimeCreated") && HasColumn("ProviderName")))
        {
            return "these are Windows events as CSV, which lacks the fields that tie them to a logon. "
                + "Save them as XML.";
        }

        if (CsvHeader.Find(file, names => names.Skip(1).Any(name => CounterColumn().IsMatch(name))) is not null)
        {
            return "its columns are named like Perfmon's, but the header does not start with (PDH-CSV 4.0). "
                + "Give the column of times that name, and put it first.";
        }

        return CsvHeader.Find(file, names => names.Length > 1) is null
            ? $"it is not a table, and not one of the exports that can be imported: {Kinds}."
            : $"its header matches none of the exports that can be imported: {Kinds}. "
                + "For renamed columns, give --column.";
    }

    [GeneratedRegex(@"\A(\[\s*)*(\{\s*[""}]|\])|\A\[\s*[""0-9][^\n]*(,|\])\s*(\n|\z)")]
    private static partial Regex Json();

    /// <summary>A line that opens an object, or a list of objects, with its first key.</summary>
    [GeneratedRegex(@"^(\[\s*)?\{\s*""[^""\r\n]*""\s*:", RegexOptions.Multiline)]
    private static partial Regex JsonAfterText();

    [GeneratedRegex(@"\A<[?!A-Za-z]")]
    private static partial Regex Markup();

    [GeneratedRegex(@"^MetricId +(Timestamp|:)", RegexOptions.Multiline)]
    private static partial Regex GetStatOnScreen();

    [GeneratedRegex(@"^\\\\[^\\]+\\[^\\]+\\[^\\]+$")]
    private static partial Regex CounterColumn();
}
