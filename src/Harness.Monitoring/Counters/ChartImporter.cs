using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.Counters;

/// <summary>A chart that vCenter exported. Its columns are "MEASUREMENT for OBJECT", with no unit and no word on which chart it was.</summary>
internal sealed class ChartImporter : IImporter
{
    private const string For = " for ";

    private static readonly Dictionary<string, string> OfCpu = new(StringComparer.OrdinalIgnoreCase)
    {
        ["Utilization"] = Metrics.Cpu,
        ["Core Utilization"] = Metrics.CpuCores,
        ["Readiness"] = Metrics.CpuReady,
    };

    private static readonly string[] OnlyOfCpu = [.. OfCpu.Keys, "Ready", "Co-stop", "Usage in MHz"];

    public bool Recognises(ExportFile file) => Header(file) is not null;

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.Guarded(file.Path, () => Read(file)));

    private static CsvHeader? Header(ExportFile file) =>
        CsvHeader.Find(file, names =>
            names.Any(name => CsvText.SameName(file.Options.Usual(name), "Time"))
            && names.Any(name => name.Contains(For, StringComparison.OrdinalIgnoreCase))
        );

    private static Import Read(ExportFile file)
    {
        var header = Header(file)!;
        using var rows = new CsvStream(file, header, linesAreRows: true);
        var time = rows.Column("Time") ?? 0;
        var columns = rows
            .Names.Select((name, i) => (name, i, At: name.IndexOf(For, StringComparison.OrdinalIgnoreCase)))
            .Where(each => each.At > 0)
            .Select(each => new Column(
                each.i,
                file.Options.Usual(each.name[..each.At]),
                each.name[(each.At + For.Length)..],
                each.name
            ))
            .ToList();

        // "Usage" is a measurement of memory, disks and networks too. A number for an object is a logical CPU.
        var isCpu = columns.Exists(column =>
            OnlyOfCpu.Contains(column.Measurement, StringComparer.OrdinalIgnoreCase)
            || (column.IsCpu && column.Is("Usage"))
        );
        var known = isCpu
            ? columns
                .Where(column => !column.IsCpu)
                .Select(column => Known(column, columns, () => IntervalMs(file, rows, time)))
                .OfType<Pick>()
                .ToList()
            : [];
        var owner = columns.Find(column => !column.IsCpu)?.Object ?? "unnamed";
        var asked = columns
            .Where(column => known.Count == 0 || file.Options.Picks(column.Source))
            .Where(column => !known.Exists(pick => pick.Series.Source == column.Source))
            .Select(column =>
                Pick.One(
                    Named(column.IsCpu ? owner : column.Object, column.Measurement, column) with
                    {
                        Picked = true,
                        Instance = column.IsCpu ? column.Object : null,
                    },
                    column.Index
                )
            );
        Finding[] findings =
            known.Count > 0
                ? []
                :
                [
                    Finding.Info(
                        "unknown-counters",
                        $"{file.Path} does not show that it is a CPU chart, so its columns are read under their own names.",
                        "For CPU, export Readiness or Utilization beside Usage."
                    ),
                ];
        var picks = known.Concat(asked).DistinctBy(pick => pick.Series).ToList();
        var read = picks.SelectMany(pick => pick.Columns).Append(time).ToHashSet();
        var leftOut = rows.Names.Where((name, i) => name.Length > 0 && !read.Contains(i)).ToList();
        return CounterRows.Read(
            LeftOutColumns.AddTo(new Import(file.Path, Import.VCenter) { Findings = findings }, leftOut),
            file,
            rows,
            header.Separator,
            time,
            picks,
            null
        );
    }

    private static Pick? Known(Column column, List<Column> all, Func<double> intervalMs)
    {
        if ((column.Is("Usage") ? Metrics.CpuUsage : OfCpu.GetValueOrDefault(column.Measurement)) is { } metric)
            return Pick.One(Named(column.Object, metric, column), column.Index);
        if (!column.Is("Ready") && !column.Is("Co-stop"))
            return null;

        // These are milliseconds in each interval, summed over the vCPUs. Those may be only partly in the chart, so only their own columns give a figure for one.
        var vcpus = all.Where(other => other.IsCpu && other.Is(column.Measurement))
            .Select(other => other.Index)
            .ToList();
        return vcpus.Count > 0 && all.Count(other => !other.IsCpu && other.Is(column.Measurement)) == 1
            ? Pick.Sum(
                Named(column.Object, column.Is("Ready") ? Metrics.CpuReady : Metrics.CpuCoStop, column) with
                {
                    Source = $"{column.Measurement}{For}*",
                },
                vcpus,
                100 / intervalMs() / vcpus.Count
            )
            : Pick.One(
                Named(column.Object, column.Is("Ready") ? Metrics.CpuGroupReady : Metrics.CpuGroupCoStop, column),
                column.Index,
                100 / intervalMs()
            );
    }

    /// <summary>vCenter knows hosts by their full name or address, and VMs mostly by a short one.</summary>
    private static Series Named(string entity, string metric, Column column) =>
        new(
            entity,
            entity.Contains('.') ? MachineRole.PhysicalHost : MachineRole.VirtualMachine,
            metric,
            column.Source
        );

    private static double IntervalMs(ExportFile file, CsvStream rows, int time)
    {
        var times = new TimeCells(file, () => rows.Peek([time], 100));
        var ms = rows.Peek([time], 100)
            .Select(cell => TimeCells.Ms(times.Read(cell)))
            .Where(double.IsFinite)
            .Order()
            .ToList();
        // A repeated time has lost its seconds, and tells no interval.
        return ms.Zip(ms.Skip(1), (earlier, later) => later - earlier).DefaultIfEmpty().Min() is > 0 and var gap
            ? gap
            : throw file.Problem(
                "Ready and Co-stop are milliseconds in each interval, and the times do not tell the interval. Export at least two rows, with their seconds."
            );
    }

    private sealed record Column(int Index, string Measurement, string Object, string Source)
    {
        public bool IsCpu => Object.All(char.IsAsciiDigit);

        public bool Is(string measurement) => Measurement.Equals(measurement, StringComparison.OrdinalIgnoreCase);
    }
}
