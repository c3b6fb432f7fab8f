using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol;
using Harness.Protocol.Files;
using Harness.Protocol.Messages;

namespace Harness.Reporting.Data;

/// <summary>
/// A run as ControlUp's scheduled export would have it: a file for each view and moment, with the time in its name.
/// </summary>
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

    private static readonly string[] LogonPhases = [PhaseNames.UserProfile, PhaseNames.GroupPolicy, PhaseNames.Shell];

    private static readonly string[] SessionColumns =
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
    ];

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

        string FileOf(DateTime time, Sheet sheet) =>
            Path.Combine(folder, $"{Monitor}-ControlUp_{sheet.Name}_{time:MM_dd_yyyy_HH_mm_ss}.csv");

        var snapshots = Sessions(run, At)
            .Concat(Machines(run, At))
            .Select(each => (File: FileOf(each.Time, each.Sheet), Sheet: each.Sheet.MarkedIf(run.Simulated)))
            .ToList();
        var files = snapshots.ConvertAll(each => each.File);

        Directory.CreateDirectory(folder);
        RequireNoOtherSnapshots(folder, files);
        WholeFile.WriteAll(snapshots.Select(each => FileContent.Of(each.File, Text(each.Sheet))));
        return files;
    }

    /// <summary>Snapshots of another run, or in another zone, would be read back as part of this one.</summary>
    private static void RequireNoOtherSnapshots(string folder, List<string> ownFiles)
    {
        var others = Directory.GetFiles(folder, $"{Monitor}-ControlUp_*").Except(ownFiles);
        if (others.FirstOrDefault() is { } other)
        {
            throw new BadInputException(
                $"{folder} holds other snapshots, such as {Path.GetFileName(other)}. Choose another folder with --out."
            );
        }
    }

    private static string Text(Sheet sheet)
    {
        var table = sheet.Name == "Machines" ? "Computers" : sheet.Name;
        string[] lines =
        [
            $"Table: {table}",
            string.Join(',', sheet.Head),
            .. sheet.Rows.Select(row => string.Join(',', row.Select(Quoted))),
        ];
        return string.Join("\r\n", lines) + "\r\n";
    }

    /// <summary>
    /// A session is in every snapshot from its logon to the first after its end, so that none falls between two.
    /// </summary>
    private static IEnumerable<(DateTime Time, Sheet Sheet)> Sessions(Run run, Func<double, DateTime> at)
    {
        var count = (int)Math.Max(1, Math.Round(run.Timeline!.EndMs / SessionsEveryMs));
        var apartMs = run.Timeline.EndMs / count;
        for (var number = 1; number <= count; number++)
        {
            var nowMs = number * apartMs;
            bool IsListed(Session session)
            {
                var endedBeforeLastSnapshot = session.EndedMs < nowMs - apartMs;
                return session.ReadyMs <= nowMs + 1 && !endedBeforeLastSnapshot;
            }

            var rows = run.Sessions.Where(IsListed).Select(session => SessionRow(session, nowMs, at));
            yield return (at(nowMs), new Sheet("Sessions", SessionColumns, rows));
        }
    }

    private static object?[] SessionRow(Session session, double nowMs, Func<double, DateTime> at)
    {
        var parts = Array.ConvertAll(LogonPhases, name =>
            session.Breakdown?.Phases.FirstOrDefault(phase => phase.Name == name && !phase.Background)?.Ms
        );
        var hasParts = parts.Any(ms => ms is not null);
        double? otherMs = hasParts ? Math.Max(0, session.LogonMs!.Value - parts.Sum()!.Value) : null;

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
            Seconds(otherMs),
        ];
    }

    /// <summary>
    /// A snapshot for each of the monitors' intervals, of at least the second that a file's name can tell.
    /// </summary>
    private static IEnumerable<(DateTime Time, Sheet Sheet)> Machines(Run run, Func<double, DateTime> at)
    {
        var samples = run.Samples.Where(sample => sample.Role == MachineRole.SessionHost).ToList();
        var gaps = samples
            .GroupBy(sample => (sample.Machine, sample.Metric), sample => sample.AtMs)
            .SelectMany(times => times.Zip(times.Skip(1), (earlier, later) => later - earlier));
        var medianGapMs = Spread.Of(gaps)?.Median ?? 0;
        var apartMs = Math.Max(1000, 1000 * Math.Floor(medianGapMs / 1000));

        var sessions = run.Sessions.ToLookup(session => session.Host);
        string[] head = ["Name", "Status", "User Sessions", .. Counters.Select(counter => counter.Name)];
        var moments = samples.GroupBy(sample => apartMs * Math.Round(sample.AtMs / apartMs));
        foreach (var moment in moments.OrderBy(moment => moment.Key))
        {
            var machines = moment.GroupBy(sample => sample.Machine);
            var rows = machines.Select(machine => MachineRow(machine, sessions[machine.Key], moment.Key));
            yield return (at(moment.Key), new Sheet("Machines", head, rows));
        }
    }

    private static object?[] MachineRow(IGrouping<string, Sample> machine, IEnumerable<Session> sessions, double nowMs)
    {
        double? MeanOf(string metric) =>
            machine.Where(sample => sample.Metric == metric).Average(sample => (double?)sample.Value);

        // It is written with decimals, as the counters are.
        double open = sessions.Count(session => session.ReadyMs <= nowMs && !(session.EndedMs <= nowMs));
        return [machine.Key, "Ready", open, .. Counters.Select(counter => counter.Scale * MeanOf(counter.Metric))];
    }

    private static string Quoted(object? cell)
    {
        var text = cell is double number ? $"{number:0.00}" : CsvExport.WithoutFormula($"{cell}");
        var escaped = text.Replace("\"", "\"\"", StringComparison.Ordinal);
        return $"\"{escaped}\"";
    }
}
