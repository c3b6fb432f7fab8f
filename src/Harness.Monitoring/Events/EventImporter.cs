using System.Diagnostics.Eventing.Reader;
using System.Net;
using System.Runtime.Versioning;
using System.Text.RegularExpressions;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Events;

/// <summary>Saved Windows events. Each is parsed on its own, so a file needs no root element, and a damaged event costs only itself.</summary>
internal sealed partial class EventImporter : IImporter
{
    private const int LongestEvent = 4 << 20;

    public bool Recognises(ExportFile file) =>
        IsEvtx(file)
        || IsPolicyReport(file)
        || (Start().IsMatch(file.Head) && file.Head.Contains("<EventID", StringComparison.Ordinal));

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.Guarded(file.Path, () => Read(file)));

    private static bool IsEvtx(ExportFile file) => file.Head.StartsWith("ElfFile\0", StringComparison.Ordinal);

    private static bool IsPolicyReport(ExportFile file) =>
        file.Head.Contains("http://www.microsoft.com/GroupPolicy/Rsop", StringComparison.Ordinal);

    private static Import Read(ExportFile file)
    {
        var texts = !IsEvtx(file)
            ? IsPolicyReport(file)
                ? Elements(file, "EventXml").Select(Unwrap)
                : Elements(file, "Event")
            : OperatingSystem.IsWindows()
                ? Records(file)
                : throw file.Problem(
                    "only Windows reads .evtx files. Import it there, or convert it with `wevtutil qe FILE /lf:true /f:xml > events.xml`."
                );
        var events = new List<LogEvent>();
        var losses = new Losses(file.Options.Encoding);
        var count = 0L;
        var rows = 0L;
        foreach (var xml in texts)
        {
            count++;
            if (!EventXml.TryRead(xml, out var happened))
                losses.Row(count);
            else if (++rows > 0 && happened is not null)
                events.Add(happened);
        }
        if (rows == 0)
        {
            throw file.Problem(
                IsPolicyReport(file)
                    ? "this Group Policy report holds no events. Run `gpresult /x` as an administrator."
                    : "it holds no whole event."
            );
        }

        losses.HasUnreadableText = events.Exists(happened =>
            $"{happened.User}{happened.Computer}{happened.Name}".Contains(UnreadableText.Mark)
        );
        var import = new Import(file.Path, Import.EventLog)
        {
            Fingerprints = [file.Fingerprint()],
            Rows = rows,
            Events = events,
            From = events.Min(happened => (DateTimeOffset?)happened.At),
            To = events.Max(happened => (DateTimeOffset?)happened.At),
        };
        return losses.AddTo(import, file.Path);
    }

    private static string Unwrap(string element) =>
        WebUtility.HtmlDecode(
            element[(element.IndexOf('>') + 1)..].Replace("</EventXml>", "", StringComparison.Ordinal)
        );

    /// <summary>The text of each such element. One that is never closed ends where the next starts.</summary>
    private static IEnumerable<string> Elements(ExportFile file, string name)
    {
        var opening = new Regex($@"<{name}[\s>]");
        var closing = $"</{name}>";
        using var text = file.Open();
        var block = new char[1 << 18];
        var rest = "";
        for (var count = 1; count > 0; )
        {
            rest += new string(block, 0, count = text.ReadBlock(block));
            var starts = opening.Matches(rest).Select(match => match.Index).ToList();
            foreach (var (from, to) in starts.Zip(starts.Skip(1).Concat(count == 0 ? [rest.Length] : [])))
            {
                yield return rest.IndexOf(closing, from, to - from, StringComparison.Ordinal) is >= 0 and var end
                    ? rest[from..(end + closing.Length)]
                    : rest[from..to];
            }

            rest =
                starts is [.., var last] && rest.Length - last < LongestEvent ? rest[last..]
                : starts is [.., var endless] && count > 0
                    ? rest[endless..(endless + (LongestEvent / 2))] + rest[^closing.Length..]
                : rest[^Math.Min(rest.Length, closing.Length)..];
        }
    }

    [SupportedOSPlatform("windows")]
    private static IEnumerable<string> Records(ExportFile file)
    {
        T Ask<T>(Func<T> call)
        {
            try
            {
                return call();
            }
            catch (EventLogException error)
            {
                throw file.Problem($"Windows cannot read this log. {error.Message}");
            }
        }
        using var reader = Ask(() => new EventLogReader(Path.GetFullPath(file.Path), PathType.FilePath));
        while (Ask(reader.ReadEvent) is { } next)
        {
            using var record = next;
            yield return Ask(record.ToXml);
        }
    }

    [GeneratedRegex(@"<Event[\s>]")]
    private static partial Regex Start();
}
