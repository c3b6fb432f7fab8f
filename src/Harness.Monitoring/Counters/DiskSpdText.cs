using System.Text.RegularExpressions;
using Harness.Protocol.Messages;
using static Harness.Monitoring.Counters.DiskSpdTest;

namespace Harness.Monitoring.Counters;

/// <summary>DiskSpd's results as text. A file may hold the reports of several commands, one after another.</summary>
internal static partial class DiskSpdText
{
    private const string Results = "Results for timespan";

    public static IEnumerable<DiskSpdTest> Read(string text)
    {
        // Text that is copied from a mail or a web page has no-break spaces.
        var plain = text.ReplaceLineEndings("\n").Replace('\u00A0', ' ');
        return Reports(plain).SelectMany(TestsOf);
    }

    /// <summary>Any heading may be missing, so a report ends where one comes after results, or comes again.</summary>
    private static IEnumerable<string> Reports(string text)
    {
        var seen = new HashSet<string>();
        var start = 0;
        foreach (Match heading in Heading().Matches(text))
        {
            if (seen.Contains(heading.Value) || seen.Contains($"{Results} 1:"))
            {
                yield return text[start..heading.Index];
                start = heading.Index;
                seen.Clear();
            }

            seen.Add(heading.Value);
        }

        yield return text[start..];
    }

    private static IEnumerable<DiskSpdTest> TestsOf(string report)
    {
        var parts = report.Split(Results);
        var parameters = parts[0].Split("timespan:")[1..];
        var machine = Computer().Match(parts[0]) is { Success: true } name ? name.Groups[1].Value : null;
        var flags = Flag().Matches(CommandLine().Match(parts[0]).Value).Select(flag => flag.Value);
        if (parts.Length == 1 && parameters.Length == 0 && Heading().IsMatch(report))
            yield return new DiskSpdTest(machine, null, []);
        for (var i = 0; i < Math.Max(parameters.Length, parts.Length - 1); i++)
        {
            var results = parts.ElementAtOrDefault(i + 1) ?? "";
            var targets = TargetsOf(parameters.ElementAtOrDefault(i) ?? "");
            var profile = ProfileOf(targets, Captured(Threads(), results));
            yield return new DiskSpdTest(machine, profile, FiguresOf(results))
            {
                Flags = string.Join(' ', flags),
                Date = DateOf(StartTime().Match(parts[0]).Groups[1].Value),
            };
        }
    }

    private static IEnumerable<DiskSpdTarget> TargetsOf(string parameters)
    {
        var parts = parameters.Split("path:");
        var ofPool = parts.Length > 1 ? Captured(Depth(), parts[0]) : null;
        return parts.Skip(parts.Length > 1 ? 1 : 0).Select(target => TargetOf(target, ofPool));
    }

    private static DiskSpdTarget TargetOf(string text, double? depthOfPool)
    {
        bool Says(string words) => text.Contains(words, StringComparison.Ordinal);
        double? Share(string all, string none, Regex mixed)
        {
            if (Says(all))
                return 100;
            return Captured(mixed, text) ?? (Says(none) ? 0 : null);
        }

        var size = BlockSize().Match(text);
        var unit = size.Groups[2].Value switch
        {
            "K" => 1 << 10,
            "M" => 1 << 20,
            "G" => 1 << 30,
            _ => 1,
        };
        return new DiskSpdTarget(
            Number(size.Groups[1].Value) * unit,
            Share("using random", "sequential I/O", RandomShare()),
            Share("performing write", "performing read", WriteShare()),
            depthOfPool ?? Captured(Depth(), text)
        )
        {
            IsCached = Says("using software") || Says("remote cache enabled"),
            UsesWriteCache = Says("writethrough off"),
            IsRateLimited = Says("rate-limited"),
        };
    }

    private static (string, string, double?)[] FiguresOf(string results)
    {
        // A row counts only with its line break, since the file may be cut short.
        var lines = results.Split('\n')[..^1].Select(line => line.Split('|', StringSplitOptions.TrimEntries)).ToList();
        double? Total(string table, params string[] columns)
        {
            var title = lines.FindIndex(row => row is [var only] && only == table);
            return title < 0 ? null : Cell(lines, title + 1, "total:", columns);
        }

        var percentiles = lines.FindLastIndex(row => row[0] == "%-ile");
        return
        [
            (Metrics.DiskSpdIops, "I/O per s", Total("Total IO", "I/O per s")),
            (Metrics.DiskSpdThroughput, "MiB/s", Total("Total IO", "MiB/s", "MB/s")),
            (Metrics.DiskSpdReadIops, "Read IO", Total("Read IO", "I/O per s")),
            (Metrics.DiskSpdWriteIops, "Write IO", Total("Write IO", "I/O per s")),
            (Metrics.DiskSpdLatency, "AvgLat", Total("Total IO", "AvgLat")),
            (Metrics.DiskSpdLatency95, "95th", Cell(lines, percentiles, "95th", "Total (ms)")),
        ];
    }

    /// <summary>The columns depend on DiskSpd's flags, so they go by the header.</summary>
    private static double? Cell(List<string[]> lines, int header, string label, params string[] columns)
    {
        if (header < 0)
            return null;

        var row = lines
            .Skip(header + 1)
            .TakeWhile(row => row[0].Length > 0)
            .FirstOrDefault(row => row[0].StartsWith(label, StringComparison.Ordinal));
        if (row is null)
            return null;

        // No bar stands between "total:" and its first number.
        string[] cells = label == "total:" ? ["", row[0][label.Length..], .. row[1..]] : row;
        return Number(cells.ElementAtOrDefault(Array.FindIndex(lines[header], columns.Contains)));
    }

    private static double? Captured(Regex pattern, string text) => Number(pattern.Match(text).Groups[1].Value);

    [GeneratedRegex("Command Line:|Input parameters:|System information:|Results for timespan 1:")]
    private static partial Regex Heading();

    [GeneratedRegex("Command Line:.*")]
    private static partial Regex CommandLine();

    /// <summary>A flag of the command line, unless it holds a path.</summary>
    [GeneratedRegex(@"(?<=\s)-[A-Za-z0-9:]+(?!\S)")]
    private static partial Regex Flag();

    [GeneratedRegex(@"block size:\s*([0-9.]+)([KMG]?)")]
    private static partial Regex BlockSize();

    [GeneratedRegex(@"\(([0-9]+)% random\)")]
    private static partial Regex RandomShare();

    [GeneratedRegex(@"read/write ratio: [0-9]+/([0-9]+)")]
    private static partial Regex WriteShare();

    [GeneratedRegex(@"thread count:\s*([0-9]+)")]
    private static partial Regex Threads();

    /// <summary>A pool of threads says 0 when each target has a depth of its own.</summary>
    [GeneratedRegex(@"outstanding I/O operations(?: per thread)?: ([1-9][0-9]*)")]
    private static partial Regex Depth();

    [GeneratedRegex("start time:(.*)")]
    private static partial Regex StartTime();

    [GeneratedRegex(@"computer name:\s*(\S+)")]
    private static partial Regex Computer();
}
