using Harness.Analysis.Findings;
using Harness.Analysis.Logons;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Imports;

/// <summary>Puts other tools' data on a run's timeline.</summary>
public static class RunImports
{
    /// <summary>Room for clocks that differ, and for the snapshot after the last logon.</summary>
    private static readonly TimeSpan Margin = TimeSpan.FromMinutes(10);

    /// <summary>Samples this close before or after a run are kept.</summary>
    private const double SampleMarginMs = 1000;

    /// <summary>The part of an export that bears on a run, with its counters on the controller's clock.</summary>
    public static Import Align(Import import, Run run)
    {
        var from = run.Started!.Value;
        var to = run.Started.Value.AddMilliseconds(run.Timeline!.EndMs);
        var endMs = run.Timeline.EndMs;
        var clock = new MachineClocks(run);
        bool IsNear(double ms) => ms >= -Margin.TotalMilliseconds && ms <= endMs + Margin.TotalMilliseconds;

        // Only Perfmon stamps its rows with the clock of the machine that it measures.
        double OffsetMs(Series series) => import.Format == Import.Perfmon ? clock.OffsetOf(series.Entity) : 0;

        var clipped = import.Series.Select(series => Clip(series, OffsetMs(series), run));
        var aligned = import with
        {
            Series = [.. clipped.Where(series => series.Points.Count > 0)],
            Logons = [.. import.Logons.Where(logon => logon.Started is { } started && IsNear(clock.MsAt(started)))],
            Events = [.. import.Events.Where(happened => IsNear(clock.MsAt(happened.At, happened.Computer)))],
        };

        var hasDataInRun = aligned.Series.Count + aligned.Logons.Count + aligned.Events.Count > 0;
        var hasTraceInRun = import.Trace is not null && import.Overlaps(from - Margin, to + Margin);
        if (hasDataInRun || hasTraceInRun)
            return aligned;
        return aligned with { Findings = [.. import.Findings, NoOverlap(import, from, to)] };
    }

    public static Run Merge(Run run, IReadOnlyList<Import> imports)
    {
        if (imports.Count == 0)
            return SessionLogons.WithBroker(run);

        var set = new ImportSet(imports);
        var findings = Finding.Merge([.. imports.SelectMany(import => import.Findings), Servers(run, set)]);
        var merged = run with
        {
            Imports = set,
            Simulated = run.Simulated || imports.Any(import => import.Simulated),
            Sessions = SessionLogons.Attach(run, set.Logons),
            Samples = [.. run.Samples, .. Samples(run, set)],
            Notes = [.. run.Notes, .. findings],
        };
        return SessionLogons.WithBroker(merged);
    }

    /// <summary>Moves a series to the controller's clock, and keeps the points that lie within the run.</summary>
    private static Series Clip(Series series, double offsetMs, Run run)
    {
        var startMs = UnixStartMs(run);
        var fromMs = startMs - SampleMarginMs;
        var toMs = startMs + run.Timeline!.EndMs + SampleMarginMs;
        var moved = series.Points.Select(point => point with { AtMs = point.AtMs - offsetMs });
        return series with { Points = [.. moved.Where(point => point.AtMs >= fromMs && point.AtMs <= toMs)] };
    }

    private static double UnixStartMs(Run run) => (run.Started!.Value - DateTimeOffset.UnixEpoch).TotalMilliseconds;

    /// <summary>
    /// Only the machines under test count in a run's figures, and a monitor's own counters are never mixed with another
    /// tool's.
    /// </summary>
    private static IEnumerable<Sample> Samples(Run run, ImportSet set)
    {
        var measured = run
            .Samples.Select(sample => (Names.BareMachine(sample.Machine), sample.Role, sample.Metric))
            .ToHashSet();
        var startMs = UnixStartMs(run);
        foreach (var (machine, series) in SeriesUnderTest(run, set))
        {
            var isNewCounter = measured.Add((Names.BareMachine(machine), series.Role, series.Metric));
            if (!isNewCounter)
                continue;

            foreach (var point in series.Points)
            {
                var atMs = Math.Max(0, point.AtMs - startMs);
                yield return new Sample(atMs, machine, series.Role, series.Metric, point.Mean);
            }
        }
    }

    /// <returns>Each series of a machine under test, with the name that the run knows that machine by.</returns>
    private static IEnumerable<(string Machine, Series Series)> SeriesUnderTest(Run run, ImportSet set)
    {
        var monitored = run.Machines.Where(machine => machine.Role == MachineRole.SessionHost);
        var hostsOfSessions = run.Sessions.Select(session => session.Host).OfType<string>();
        var hosts = hostsOfSessions.Union(monitored.Select(machine => machine.Name)).ToList();
        var ofWholeMachines = set.Series.Where(series => series is { Instance: null, Picked: false });
        var byRole = ofWholeMachines.ToLookup(series => series.Role);

        foreach (var series in byRole[MachineRole.SessionHost].Concat(byRole[MachineRole.VirtualMachine]))
        {
            if (hosts.Find(host => Names.SameMachine(host, series.Entity)) is { } name)
                yield return (name, series);
        }

        var servers = byRole[MachineRole.PhysicalHost].DistinctBy(series => Names.BareMachine(series.Entity)).Count();
        if (servers > (run.Setup.PhysicalHosts ?? 1))
            yield break;

        foreach (var series in byRole[MachineRole.PhysicalHost])
            yield return (series.Entity, series);
    }

    /// <summary>An export does not say whose server it is about.</summary>
    private static Finding? Servers(Run run, ImportSet set)
    {
        var servers = set
            .Series.Where(series => series.Role == MachineRole.PhysicalHost)
            .Select(series => series.Entity)
            .DistinctBy(Names.BareMachine)
            .ToList();
        if (servers.Count == 0)
            return null;

        var areTooMany = servers.Count > (run.Setup.PhysicalHosts ?? 1);
        var message = areTooMany
            ? $"The imports hold {servers.Count} physical hosts, "
                + "more than the run loaded, so none counts in its figures."
            : $"{string.Join(", ", servers)} from the imports is taken as the physical host under this run.";
        return Finding.Info(
            "imported-servers",
            message,
            "Import only the hosts that carried the load. "
                + "In a vCenter chart, a name with a dot is read as a physical host."
        );
    }

    private static Finding NoOverlap(Import import, DateTimeOffset from, DateTimeOffset to)
    {
        var covers = import.From is { } start ? $"covers {Say.Period(start, import.To!.Value)}" : "has no times";
        var consequence = import.Trace is null ? "None of it is used." : "Its trace is still shown with the run.";
        return Finding.Warning(
            "no-overlap",
            $"{import.Name} does not overlap the run: it {covers}, and the run {Say.Period(from, to)}. {consequence}",
            "See that it is the right file, and import it again with --time-zone if its times are in another zone."
        );
    }
}
