using Harness.Analysis.Findings;
using Harness.Analysis.Logons;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Imports;

/// <summary>Puts other tools' data on a run's timeline.</summary>
public static class RunImports
{
    /// <summary>Room for clocks that differ, and for the snapshot after the last logon.</summary>
    private static readonly TimeSpan Margin = TimeSpan.FromMinutes(10);

    /// <summary>The part of an export that bears on a run, with its counters on the controller's clock.</summary>
    public static Import Align(Import import, Run run)
    {
        var from = run.Started!.Value;
        var to = run.Started.Value.AddMilliseconds(run.Timeline!.EndMs);
        var startMs = (from - DateTimeOffset.UnixEpoch).TotalMilliseconds;
        // Only Perfmon stamps its rows with the clock of the machine that it measures.
        Series Clip(Series series, double offsetMs) =>
            series with
            {
                Points =
                [
                    .. series
                        .Points.Select(point => point with { AtMs = point.AtMs - offsetMs })
                        .Where(point =>
                            point.AtMs >= startMs - 1000 && point.AtMs <= startMs + run.Timeline.EndMs + 1000
                        ),
                ],
            };
        bool IsNear(double ms) =>
            ms >= -Margin.TotalMilliseconds && ms <= run.Timeline.EndMs + Margin.TotalMilliseconds;

        var clock = new RunTime(run);
        var aligned = import with
        {
            Series =
            [
                .. import
                    .Series.Select(series =>
                        Clip(series, import.Format == Import.Perfmon ? clock.OffsetOf(series.Entity) : 0)
                    )
                    .Where(series => series.Points.Count > 0),
            ],
            Logons = [.. import.Logons.Where(logon => logon.Started is { } started && IsNear(clock.MsAt(started)))],
            Events = [.. import.Events.Where(happened => IsNear(clock.MsAt(happened.At, happened.Computer)))],
        };
        var overlaps =
            aligned.Series.Count + aligned.Logons.Count + aligned.Events.Count > 0
            || (import.Trace is not null && import.Overlaps(from - Margin, to + Margin));
        return overlaps ? aligned : aligned with { Findings = [.. import.Findings, NoOverlap(import, from, to)] };
    }

    public static Run Merge(Run run, IReadOnlyList<Import> imports)
    {
        var set = new ImportSet(imports);
        return SessionLogons.WithBroker(
            imports.Count == 0
                ? run
                : run with
                {
                    Imports = set,
                    Simulated = run.Simulated || imports.Any(import => import.Simulated),
                    Sessions = SessionLogons.Attach(run, set.Logons),
                    Samples = [.. run.Samples, .. Samples(run, set)],
                    Notes =
                    [
                        .. run.Notes,
                        .. Finding.Merge([.. imports.SelectMany(import => import.Findings), Servers(run, set)]),
                    ],
                }
        );
    }

    /// <summary>Only the machines under test count in a run's figures, and a monitor's own counters are never mixed with another tool's.</summary>
    private static IEnumerable<Sample> Samples(Run run, ImportSet set)
    {
        var hosts = run
            .Sessions.Select(session => session.Host)
            .OfType<string>()
            .Union(
                run.Machines.Where(machine => machine.Role == MachineRole.SessionHost).Select(machine => machine.Name)
            )
            .ToList();
        string? HostOf(Series series) => hosts.Find(host => Names.SameMachine(host, series.Entity));
        var whole = set
            .Series.Where(series => series is { Instance: null, Picked: false })
            .ToLookup(series => series.Role);
        var guests = whole[MachineRole.VirtualMachine].Where(series => HostOf(series) is not null).ToList();
        var tooManyServers =
            whole[MachineRole.PhysicalHost].DistinctBy(series => Names.BareMachine(series.Entity)).Count()
            > (run.Setup.PhysicalHosts ?? 1);
        var measured = run
            .Samples.Select(sample => (Names.BareMachine(sample.Machine), sample.Role, sample.Metric))
            .ToHashSet();
        var startMs = (run.Started!.Value - DateTimeOffset.UnixEpoch).TotalMilliseconds;
        return from series in whole[MachineRole.SessionHost]
                .Where(series => HostOf(series) is not null)
                .Concat(guests)
                .Concat(tooManyServers ? [] : whole[MachineRole.PhysicalHost])
            let machine = series.Role == MachineRole.PhysicalHost ? series.Entity : HostOf(series)!
            where measured.Add((Names.BareMachine(machine), series.Role, series.Metric))
            from point in series.Points
            select new Sample(Math.Max(0, point.AtMs - startMs), machine, series.Role, series.Metric, point.Mean);
    }

    /// <summary>An export does not say whose server it is about.</summary>
    private static Finding? Servers(Run run, ImportSet set) =>
        set
            .Series.Where(series => series.Role == MachineRole.PhysicalHost)
            .Select(series => series.Entity)
            .DistinctBy(Names.BareMachine)
            .ToList()
            is [_, ..] servers
            ? Finding.Info(
                "imported-servers",
                servers.Count > (run.Setup.PhysicalHosts ?? 1)
                    ? $"The imports hold {servers.Count} physical hosts, more than the run loaded, so none counts in its figures."
                    : $"{string.Join(", ", servers)} from the imports is taken as the physical host under this run.",
                "Import only the hosts that carried the load. In a vCenter chart, a name with a dot is taken for a host's."
            )
            : null;

    private static Finding NoOverlap(Import import, DateTimeOffset from, DateTimeOffset to) =>
        Finding.Warning(
            "no-overlap",
            $"{import.Name} does not overlap the run: it {(import.From is null ? "has no times" : $"covers {Say.Period(import.From.Value, import.To!.Value)}")}, and the run {Say.Period(from, to)}. "
                + (import.Trace is null ? "None of it is used." : "Its trace is shown with the run all the same."),
            "See that it is the right file, and import it again with --time-zone if its times are in another zone."
        );
}
