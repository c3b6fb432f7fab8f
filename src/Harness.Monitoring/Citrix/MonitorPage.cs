using System.Text.Json;
using System.Text.RegularExpressions;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Citrix;

/// <summary>One saved reply. Only its link tells which page it is.</summary>
/// <param name="Query">Its link without the place in the list. Null on a last page.</param>
internal sealed partial record MonitorPage(string Path, int Rows, string? Query, long? NextSkip)
{
    private static readonly TimeSpan LeastReach = TimeSpan.FromHours(1);

    private DateTimeOffset? From { get; init; }

    private DateTimeOffset? To { get; init; }

    private long? Skip => NextSkip - Rows;

    public static MonitorPage Of(string path, JsonElement reply, int rows, List<MonitorConnection> connections)
    {
        var link = reply.Text("@odata.nextLink") ?? reply.Text("odata.nextLink");
        var plain = Uri.UnescapeDataString(link ?? "");
        long? skip = long.TryParse(Skipped().Match(plain).Groups[1].Value, out var count) ? count : null;
        return new MonitorPage(path, rows, link is null ? null : Place().Replace(plain, ""), skip)
        {
            From = connections.Min(connection => connection.Started),
            To = connections.Max(connection => connection.Started),
        };
    }

    /// <summary>The paths of the pages whose neighbour was not saved.</summary>
    public static List<string> BesideGaps(List<MonitorPage> pages)
    {
        var gaps = new List<string>();
        var lastPages = pages.FindAll(page => page.Query is null);
        foreach (var query in pages.Where(page => page.Query is not null).GroupBy(page => page.Query))
        {
            var chain = query.OrderBy(page => page.NextSkip).ToList();
            var afterGaps = chain.Where(page => page.Skip > 0 && !chain.Exists(other => other.NextSkip == page.Skip));
            gaps.AddRange(afterGaps.Select(page => page.Path));
            if (lastPages.Find(page => page.MayEnd(chain)) is { } last)
                lastPages.Remove(last);
            else
                gaps.Add(chain[^1].Path);
        }

        return gaps;
    }

    /// <summary>Another day's only page has no link either, so its times must lie near the others'.</summary>
    private bool MayEnd(List<MonitorPage> chain)
    {
        var from = chain.Min(page => page.From);
        var to = chain.Max(page => page.To);
        if (From is null || from is null)
            return true;

        var reach = to - from > LeastReach ? to - from : LeastReach;
        return From - to <= reach && from - To <= reach;
    }

    [GeneratedRegex(@"\$skip=([0-9]+)")]
    private static partial Regex Skipped();

    [GeneratedRegex(@"\$(skip|skiptoken|top)=[^&]*")]
    private static partial Regex Place();
}
