using System.Globalization;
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

        var header = CsvHeader.Find(file, names => ViewOf(names, stated, file.Options) is not null);
        if (header is not null)
            return new Layout(ViewOf(header.Names, stated, file.Options)!, header);
        if (stated is null)
            return null;

        var keyColumn = View.Named(stated) == View.Sessions ? View.User[0] : View.OwnName[0];
        throw file.Problem(
            $"this is ControlUp's {stated} view, but no line under the title has a column '{keyColumn}'. "
                + "If it was renamed, give --column 'THEIRS=USUAL'."
        );
    }

    /// <summary>The view that a file's title or name says it is.</summary>
    public static string? StatedView(ExportFile file)
    {
        var match = Title().Match(file.Head);
        if (!match.Success)
            match = FileName().Match(Path.GetFileName(file.Path));
        return match.Success ? match.Groups[1].Value.Trim() : null;
    }

    /// <summary>
    /// The moment in a file's name or in a merged export's last column. The monitor's own name may hold anything, so
    /// the last is taken.
    /// </summary>
    public static DateTime? TimeIn(string text)
    {
        var stamp = Stamp().Match(text).Value;
        var isTime = DateTime.TryParseExact(stamp, "MM_dd_yyyy_HH_mm_ss", null, DateTimeStyles.None, out var time);
        return isTime && DateFormats.IsPlausibleYear(time.Year) ? time : null;
    }

    /// <returns>Null when the line is the header of no view, or not of the stated one.</returns>
    private static View? ViewOf(string[] header, string? stated, ImportOptions options)
    {
        var names = header.Select(name => CsvText.Plain(options.UsualName(name))).ToHashSet();
        bool Has(IEnumerable<string> choices) => choices.Any(name => names.Contains(CsvText.Plain(name)));

        // Results and responses have readers of their own.
        if (Has(["configuration", "response_ms"]))
            return null;

        var view = stated is null
            ? View.All.First(each => each.Marks.Length == 0 || Has(each.Marks))
            : View.Named(stated)!;
        var isSurelyControlUp = stated is not null || Has([TimeColumn, "sName", "sUserAccount", "hFolderPath"]);
        if (view == View.Sessions)
            return Has(View.User) && (isSurelyControlUp || Has(View.LogonDuration)) ? view : null;

        var hasKeyColumn = Has(view == View.Processes ? View.OwnName : view.Entity);
        var knownMeasures = view.Measures.Count(measure => Has(measure.Names));
        return hasKeyColumn && (isSurelyControlUp || knownMeasures >= 2) ? view : null;
    }

    [GeneratedRegex(@"\A(?:.*\n){0,5}\W*Table: *([a-z ]+)", RegexOptions.IgnoreCase)]
    private static partial Regex Title();

    [GeneratedRegex(@"ControlUp_([a-z ]+)_[0-9]{2}_", RegexOptions.IgnoreCase)]
    private static partial Regex FileName();

    [GeneratedRegex("[0-9]{2}_[0-9]{2}_[0-9]{4}(_[0-9]{2}){3}", RegexOptions.RightToLeft)]
    private static partial Regex Stamp();
}
