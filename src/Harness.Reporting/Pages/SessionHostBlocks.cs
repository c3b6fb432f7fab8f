using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Protocol.Messages;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>A run's session hosts: their responses, their counters and their busiest processes.</summary>
internal static class SessionHostBlocks
{
    private const string ResponseLimit = "Response limit";

    private static readonly string[] Head =
    [
        "Session host",
        "Peak load",
        ResponseLimit,
        "Median response",
        "95th percentile",
        "CPU at capacity",
        "Memory at capacity",
    ];

    public static Block[] Of(RunResult result) => [.. Hosts(result), .. Processes(result)];

    private static IEnumerable<Block> Hosts(RunResult result)
    {
        if (result.Hosts.Count == 0)
            yield break;

        var hasSeveral = result.Hosts.Count > 1;
        var isDwell = result.Dwell is not null;
        var rows = result.Hosts.OrderByDescending(host => host.ResponseMs?.Median).Select(Row);
        var caption = hasSeveral ? "The slowest first. CPU and memory are as the guests see them" : "";
        yield return new Table(Head, [.. rows], Caption: caption).WithoutIf(isDwell, ResponseLimit);

        Chart[] charts = [.. CounterCharts.Of(result)];
        if (charts.Length > 0 && hasSeveral)
        {
            var against = isDwell ? "" : ", against the sessions on all of them";
            yield return new Paragraph($"The charts show the mean over the session hosts{against}.");
        }

        if (result.Dwell is { } dwell && HasMemoryAtCapacity(result))
        {
            var sessions = Say.Count(dwell.LoggedOn, "session");
            yield return new Paragraph(
                $"The memory is that of all {sessions} that were logged on, since paused sessions keep theirs."
            );
        }
        yield return new ChartBlock(charts);
    }

    private static string[] Row(HostFigures host) =>
        [
            host.Name,
            $"{host.PeakLoad}",
            Say.Sessions(host.Capacity),
            Say.Time(host.ResponseMs?.Median),
            Say.Time(host.ResponseMs?.P95),
            PercentAtCapacity(host, Metrics.Cpu),
            PercentAtCapacity(host, Metrics.Memory),
        ];

    private static string PercentAtCapacity(HostFigures host, string metric)
    {
        var percent = host.Counters.FirstOrDefault(counter => counter.Metric == metric)?.AtCapacity;
        return percent is null ? Say.Missing : $"{percent:0}%";
    }

    private static bool HasMemoryAtCapacity(RunResult result)
    {
        var counters = result.Hosts.SelectMany(host => host.Counters);
        return counters.Any(counter => counter is { Metric: Metrics.Memory, AtCapacity: not null });
    }

    private static Block[] Processes(RunResult result)
    {
        if (result.Processes.Count == 0)
            return [];

        string[] head = ["Process", "CPU (% of a core)", "Of that, privileged"];
        var rows =
            from process in result.Processes
            let privilegedShare = process.PrivilegedPercent / process.CpuPercent
            select new[] { process.Name, Say.Number(process.CpuPercent), $"{privilegedShare:0%}" };
        return [new Table(head, [.. rows], Caption: "The busiest processes on the average host")];
    }
}
