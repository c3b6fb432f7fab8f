using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Analysis.Usage;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>What a user costs in memory and CPU, and which applications that goes to.</summary>
internal static class UsageBlocks
{
    private static readonly Block NoApplications = new Paragraph(
        "Applications are measured over all users of a host, and in a dwell some of them are paused. "
            + "A ramp or a steady test shows each application."
    );

    public static Block[] Of(RunResult result)
    {
        if (result.PerUser is not { } user)
            return [];
        var applications = new Table(
            ["Application", "Open (% of the time)", "Mean memory", "Highest mean on a host", "CPU (% of one core)"],
            [.. result.Applications.Select(Row)],
            Caption: "Each application, for one user who has it open"
        );
        return
        [
            new Paragraph(user.Answer),
            .. ByWorkload(result),
            new ChartBlock([.. UsageCharts.Of(result)]),
            result is { Dwell: not null, Applications: [] } ? NoApplications : applications,
            new Paragraph(user.Basis),
        ];
    }

    private static Block[] ByWorkload(RunResult result)
    {
        if (result.Workloads.Count == 0)
            return [];
        return [new Table(["Workload", "One user"], [.. result.Workloads.Select(Row)], TextColumns: 2)];
    }

    private static string[] Row(WorkloadFigures workload) => [workload.Name, workload.PerUser?.Brief ?? Say.Missing];

    private static string[] Row(ApplicationFigures application) =>
        [
            application.Name,
            Say.Percent(application.OpenPercent),
            Say.Megabytes(application.MemoryMb),
            Say.Megabytes(application.PeakMemoryMb),
            Say.Percent(application.CpuPercent),
        ];
}
