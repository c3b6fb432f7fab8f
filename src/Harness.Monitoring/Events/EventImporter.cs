using System.Diagnostics.Eventing.Reader;
using System.Net;
using System.Runtime.Versioning;
using System.Text.RegularExpressions;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Events;

/// <summary>
/// Saved Windows events. Each is parsed on its own, so a file needs no root element, and a damaged event costs only
/// itself.
/// </summary>
internal sealed partial class EventImporter : IImporter
{
    private const int LongestEvent = 4 << 20;

    public bool Recognises(ExportFile file) =>
        IsEvtx(file)
        || IsPolicyReport(file)
        || (Start().IsMatch(file.Head) && file.Head.Contains("<EventID", StringComparison.Ordinal));

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.ExplainingErrors(file.Path, () => Read(file)));

    private static bool IsEvtx(ExportFile file) => file.Head.StartsWith("ElfFile\0", StringComparison.Ordinal);

    private static bool IsPolicyReport(ExportFile file) =>
        file.Head.Contains("http://www.microsoft.com/GroupPolicy/Rsop", StringComparison.Ordinal);

    private static Import Read(ExportFile file)
    {
        var events = new List<LogEvent>();
        var losses = new ReadLosses(file.Options.Encoding);
        var count = 0L;
        var rows = 0L;
        foreach (var xml in EventsAsXml(file))
        {
            count++;
            if (!EventXml.TryRead(xml, out var happened))
            {
                losses.Row(count);
                continue;
            }

            rows++;
            if (happened is not null)
                events.Add(happened);
        }

        if (rows == 0)
        {
            throw file.Problem(
                IsPolicyReport(file)
                    ? "this Group Policy report holds no events. Run `gpresult /x` as an administrator."
                    : "it holds no complete event."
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

    private static IEnumerable<string> EventsAsXml(ExportFile file)
    {
        if (!IsEvtx(file))
            return IsPolicyReport(file) ? Elements(file, "EventXml").Select(Unwrap) : Elements(file, "Event");
        if (OperatingSystem.IsWindows())
            return Records(file);
        throw file.Problem(
            "only Windows reads .evtx files. "
                + "Import it there, or convert it with `wevtutil qe FILE /lf:true /f:xml > events.xml`."
        );
    }

    /// <summary>A Group Policy report holds each event as escaped text.</summary>
    private static string Unwrap(string element)
    {
        var afterOpeningTag = element[(element.IndexOf('>') + 1)..];
        var escaped = afterOpeningTag.Replace("</EventXml>", "", StringComparison.Ordinal);
        return WebUtility.HtmlDecode(escaped);
    }

    /// <summary>The text of each such element. One that is never closed ends where the next starts.</summary>
    private static IEnumerable<string> Elements(ExportFile file, string name)
    {
        var opening = new Regex($@"<{name}[\s>]");
        var closing = $"</{name}>";
        using var text = file.Open();
        var block = new char[1 << 18];
        var pending = "";
        var isAtEnd = false;
        while (!isAtEnd)
        {
            var count = text.ReadBlock(block);
            isAtEnd = count == 0;
            pending += new string(block, 0, count);

            // The last element may go on in the next block, so it waits for that.
            var starts = opening.Matches(pending).Select(match => match.Index).ToList();
            var limits = isAtEnd ? starts.Skip(1).Append(pending.Length) : starts.Skip(1);
            foreach (var (from, limit) in starts.Zip(limits))
            {
                var closingAt = pending.IndexOf(closing, from, limit - from, StringComparison.Ordinal);
                var to = closingAt >= 0 ? closingAt + closing.Length : limit;
                yield return pending[from..to];
            }

            pending = CarriedOver(pending, starts, closing.Length);
        }
    }

    /// <summary>What must be kept for the next block: the last element, or the end that may hold half a tag.</summary>
    private static string CarriedOver(string text, List<int> starts, int tagLength)
    {
        var end = text[^Math.Min(text.Length, tagLength)..];
        if (starts.Count == 0)
            return end;

        // An element that never ends loses its middle, so that memory stays bounded.
        var lastElement = text[starts[^1]..];
        return lastElement.Length < LongestEvent ? lastElement : lastElement[..(LongestEvent / 2)] + end;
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
