using System.Text.RegularExpressions;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.ControlUp;

/// <summary>Which view a file holds, and where its header is.</summary>
internal sealed partial record Layout(View View, CsvHeader Header)
{
    public const string TimeColumn = "ExtractTime";

    /// <returns>Null when it is not ControlUp's, or is a view that is not read.</returns>
    public static Layout? Of(ExportFile file)
    {
        var stated = StatedView(file);
        if (stated is not null && (View.Named(stated) is null || UnknownFile.OtherFormat(file) is not null))
            return null;

        View? ViewOf(string[] header)
        {
            var names = header.Select(name => CsvText.Plain(file.Options.Usual(name))).ToHashSet();
            bool Has(IEnumerable<string> choices) => choices.Any(name => names.Contains(CsvText.Plain(name)));
            var view = stated is null
                ? View.All.First(view => view.Marks.Length == 0 || Has(view.Marks))
                : View.Named(stated)!;
            var known = view.Measures.Count(measure => Has(measure.Names));
            var isSure = stated is not null || Has([TimeColumn, "sName", "sUserAccount", "hFolderPath"]);
            var fits =
                view == View.Sessions
                    ? Has(View.User) && (Has(View.LogonDuration) || isSure)
                    : Has(view == View.Processes ? View.OwnName : view.Entity) && (isSure || known >= 2);
            // Results and responses have readers of their own.
            return fits && !Has(["configuration", "response_ms"]) ? view : null;
        }
        return CsvHeader.Find(file, header => ViewOf(header) is not null) is { } found
                ? new Layout(ViewOf(found.Names)!, found)
            : stated is null ? null
            : throw file.Problem(
                $"this is ControlUp's {stated} view, but no line under the title has a column '{(View.Named(stated) == View.Sessions ? View.User : View.OwnName)[0]}'. If it was renamed, give --column 'THEIRS=USUAL'."
            );
    }

    /// <summary>The view that a file's title or name says it is.</summary>
    public static string? StatedView(ExportFile file) =>
        new[] { Title().Match(file.Head), FileName().Match(Path.GetFileName(file.Path)) }
            .FirstOrDefault(match => match.Success)
            ?.Groups[1]
            .Value.Trim();

    /// <summary>The moment in a file's name or in a merged export's last column. The monitor's own name may hold anything, so the last is taken.</summary>
    public static DateTime? TimeIn(string text) =>
        DateTime.TryParseExact(
            Stamp().Match(text).Value,
            "MM_dd_yyyy_HH_mm_ss",
            null,
            System.Globalization.DateTimeStyles.None,
            out var time
        ) && time.Year is > 1970 and < 3000
            ? time
            : null;

    [GeneratedRegex(@"\A(?:.*\n){0,5}\W*Table: *([a-z ]+)", RegexOptions.IgnoreCase)]
    private static partial Regex Title();

    [GeneratedRegex(@"ControlUp_([a-z ]+)_[0-9]{2}_", RegexOptions.IgnoreCase)]
    private static partial Regex FileName();

    [GeneratedRegex("[0-9]{2}_[0-9]{2}_[0-9]{4}(_[0-9]{2}){3}", RegexOptions.RightToLeft)]
    private static partial Regex Stamp();
}
