using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol;
using Harness.Protocol.Files;
using Harness.Protocol.Messages;

namespace Harness.Reporting.Data;

/// <summary>A run as ControlUp's scheduled export would have it: a file for each view and moment, with the time in its name.</summary>
public static class ControlUpExport
{
    private const string Monitor = "vdi-harness";
    private const double SessionsEveryMs = 60_000;

    private static readonly (string Name, string Metric, double Scale)[] Counters =
    [
        ("CPU", Metrics.Cpu, 1),
        ("Memory Utilization", Metrics.Memory, 1),
        ("Processor Queue Length", Metrics.CpuQueue, 1),
        ("Disk Queue", Metrics.DiskQueue, 1),
        ("Disk Reads / sec", Metrics.DiskReads, 1),
        ("Disk Writes / sec", Metrics.DiskWrites, 1),
        ("Total Read Rate (KBps)", Metrics.DiskRead, 1024),
        ("Total Write Rate (KBps)", Metrics.DiskWritten, 1024),
        ("Pages / sec", Metrics.MemoryPages, 1),
        ("Avg. User Input Delay", Metrics.InputDelay, 1),
        ("Max User Input Delay", Metrics.InputDelayMax, 1),
    ];

    private static readonly string[] Parts = [PhaseNames.UserProfile, PhaseNames.GroupPolicy, PhaseNames.Shell];

    /// <returns>The files that were written.</returns>
    public static IReadOnlyList<string> Write(RunResult? result, string folder, TimeZoneInfo zone)
    {
        if (result is not { Run: { Timeline: not null, Started: { } started } run })
        {
            throw new BadInputException(
                "--format controlup writes the sessions and machines of one run, so name a run's folder."
            );
        }

        DateTime At(double ms) => TimeZoneInfo.ConvertTime(started.AddMilliseconds(ms), zone).DateTime;
        var snapshots = Sessions(run, At)
            .Concat(Machines(run, At))
            .Select(each =>
                (
                    File: Path.Combine(
                        folder,
                        $"{Monitor}-ControlUp_{each.Sheet.Name}_{each.Time:MM_dd_yyyy_HH_mm_ss}.csv"
                    ),
                    Sheet: each.Sheet.MarkedIf(run.Simulated)
                )
            )
            .ToList();

        // Snapshots of another run, or in another zone, would be read back as part of this one.
        Directory.CreateDirectory(folder);
        if (
            Directory
                .GetFiles(folder, $"{Monitor}-ControlUp_*")
                .Except(snapshots.Select(each => each.File))
                .FirstOrDefault() is
            { } other
        )
        {
            throw new BadInputException(
                $"{folder} holds other snapshots, such as {Path.GetFileName(other)}. Choose another folder with --out."
            );
        }

        WholeFile.WriteAll(snapshots.Select(each => FileContent.Of(each.File, Text(each.Sheet))));
        return snapshots.ConvertAll(each => each.File);
    }

    private static string Text(Sheet sheet)
    {
        string[] lines =
        [
            $"Table: {(sheet.Name == "Machines" ? "Computers" : sheet.Name)}",
            string.Join(',', sheet.Head),
            .. sheet.Rows.Select(row => string.Join(',', row.Select(Spell))),
        ];
        return string.Join("\r\n", lines) + "\r\n";
    }

    /// <summary>A session is in every snapshot from its logon to the first after its end, so that none falls between two.</summary>
    private static IEnumerable<(DateTime Time, Sheet Sheet)> Sessions(Run run, Func<double, DateTime> at)
    {
        var count = (int)Math.Max(1, Math.Round(run.Timeline!.EndMs / SessionsEveryMs));
        var apartMs = run.Timeline.EndMs / count;
        return from ms in Enumerable.Range(1, count).Select(number => number * apartMs)
            let rows = run
                .Sessions.Where(session => session.ReadyMs <= ms + 1 && !(session.EndedMs < ms - apartMs))
                .Select(session => Row(session, ms, at))
            select (
                at(ms),
                new Sheet(
                    "Sessions",
                    [
                        "Machine",
                        "User",
                        "ID",
                        "State",
                        "Logon Time",
                        "Logon Duration",
                        "Profile Load Time",
                        "Group Policy Load Time",
                        "Desktop Load Time",
                        "Logon Duration - Other",
                    ],
                    rows
                )
            );
    }

    private static object?[] Row(Session session, double nowMs, Func<double, DateTime> at)
    {
        var parts = Array.ConvertAll(Parts, name =>
            session.Breakdown?.Phases.FirstOrDefault(phase => phase.Name == name && !phase.Background)?.Ms
        );
        static string? Seconds(double? ms) => ms is null ? null : $"{ms / 1000:0.00#}";
        return
        [
            session.Host,
            session.User,
            session.Number,
            session.EndedMs < nowMs ? "Logged off" : "Active",
            $"{at(session.LaunchedMs):M/d/yyyy h:mm:ss tt}",
            Seconds(session.LogonMs),
            .. parts.Select(Seconds),
            Seconds(parts.Any(ms => ms is not null) ? Math.Max(0, session.LogonMs!.Value - parts.Sum()!.Value) : null),
        ];
    }

    /// <summary>A snapshot for each of the monitors' intervals, of at least the second that a file's name can tell.</summary>
    private static IEnumerable<(DateTime Time, Sheet Sheet)> Machines(Run run, Func<double, DateTime> at)
    {
        var samples = run.Samples.Where(sample => sample.Role == MachineRole.SessionHost).ToList();
        var gaps = samples
            .GroupBy(sample => (sample.Machine, sample.Metric), sample => sample.AtMs)
            .SelectMany(times => times.Zip(times.Skip(1), (earlier, later) => later - earlier));
        var apartMs = Math.Max(1000, 1000 * Math.Floor((Spread.Of(gaps)?.Median ?? 0) / 1000));
        var sessions = run.Sessions.ToLookup(session => session.Host);
        return from moment in samples.GroupBy(sample => apartMs * Math.Round(sample.AtMs / apartMs))
            let rows = moment
                .GroupBy(sample => sample.Machine)
                .Select(machine =>
                    (object?[])
                        [
                            machine.Key,
                            "Ready",
                            (double)
                                sessions[machine.Key]
                                    .Count(session =>
                                        session.ReadyMs <= moment.Key && !(session.EndedMs <= moment.Key)
                                    ),
                            .. Counters.Select(counter =>
                                counter.Scale
                                * machine
                                    .Where(sample => sample.Metric == counter.Metric)
                                    .Average(sample => (double?)sample.Value)
                            ),
                        ]
                )
            orderby moment.Key
            select (
                at(moment.Key),
                new Sheet(
                    "Machines",
                    ["Name", "Status", "User Sessions", .. Counters.Select(counter => counter.Name)],
                    rows
                )
            );
    }

    private static string Spell(object? cell) =>
        $"\"{(cell is double number ? $"{number:0.00}" : CsvExport.Guarded($"{cell}").Replace("\"", "\"\"", StringComparison.Ordinal))}\"";
}
