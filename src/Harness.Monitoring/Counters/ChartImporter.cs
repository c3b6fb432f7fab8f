using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.Counters;

/// <summary>
/// A chart that vCenter exported. Its columns are "MEASUREMENT for OBJECT", with no unit and no word on which chart it
/// was.
/// </summary>
internal sealed class ChartImporter : IImporter
{
    private const string For = " for ";
    private const int RowsToFindInterval = 100;

    private static readonly Dictionary<string, string> OfCpu = new(StringComparer.OrdinalIgnoreCase)
    {
        ["Utilization"] = Metrics.Cpu,
        ["Core Utilization"] = Metrics.CpuCores,
        ["Readiness"] = Metrics.CpuReady,
    };

    private static readonly string[] OnlyOfCpu = [.. OfCpu.Keys, "Ready", "Co-stop", "Usage in MHz"];

    public bool Recognises(ExportFile file) => Header(file) is not null;

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.ExplainingErrors(file.Path, () => Read(file)));

    private static CsvHeader? Header(ExportFile file) =>
        CsvHeader.Find(file, names =>
            names.Any(name => CsvText.SameName(file.Options.UsualName(name), "Time"))
            && names.Any(name => name.Contains(For, StringComparison.OrdinalIgnoreCase))
        );

    private static Import Read(ExportFile file)
    {
        var header = Header(file)!;
        using var rows = new CsvStream(file, header, linesAreRows: true);
        var time = rows.Column("Time") ?? 0;
        var columns = ColumnsOf(file, rows.Names);

        var known = new List<ColumnMapping>();
        if (IsCpuChart(columns))
        {
            var wholeMachines = columns.Where(column => !column.IsCpu);
            var mapped = wholeMachines.Select(column => Known(column, columns, () => IntervalMs(file, rows, time)));
            known.AddRange(mapped.OfType<ColumnMapping>());
        }

        var owner = columns.Find(column => !column.IsCpu)?.Object ?? "unnamed";
        var asked = columns
            .Where(column => known.Count == 0 || file.Options.AsksFor(column.Source))
            .Where(column => !known.Exists(mapping => mapping.Series.Source == column.Source))
            .Select(column => UnderOwnName(column, owner));
        var mappings = known.Concat(asked).DistinctBy(mapping => mapping.Series).ToList();

        var read = mappings.SelectMany(mapping => mapping.Columns).Append(time).ToHashSet();
        var leftOut = rows.Names.Where((name, i) => name.Length > 0 && !read.Contains(i)).ToList();
        var import = new Import(file.Path, Import.VCenter) { Findings = known.Count > 0 ? [] : [NoCpuChart(file)] };
        import = LeftOutColumns.AddTo(import, leftOut);
        return CounterRows.Read(import, file, rows, header.Separator, time, mappings, zone: null);
    }

    private static List<Column> ColumnsOf(ExportFile file, string[] names)
    {
        var columns = new List<Column>();
        for (var i = 0; i < names.Length; i++)
        {
            var name = names[i];
            var split = name.IndexOf(For, StringComparison.OrdinalIgnoreCase);
            if (split > 0)
                columns.Add(new Column(i, file.Options.UsualName(name[..split]), name[(split + For.Length)..], name));
        }

        return columns;
    }

    /// <summary>
    /// "Usage" is a measurement of memory, disks and networks too, so it counts only for a logical CPU.
    /// </summary>
    private static bool IsCpuChart(List<Column> columns) =>
        columns.Exists(column => OnlyOfCpu.Any(column.Is) || (column.IsCpu && column.Is("Usage")));

    private static Finding NoCpuChart(ExportFile file) =>
        Finding.Info(
            "unknown-counters",
            $"{file.Path} does not show that it is a CPU chart, so its columns are read under their own names.",
            "For CPU, export Readiness or Utilization beside Usage."
        );

    /// <param name="owner">The machine that the chart's logical CPUs belong to.</param>
    private static ColumnMapping UnderOwnName(Column column, string owner)
    {
        var series = SeriesOf(column.IsCpu ? owner : column.Object, column.Measurement, column) with
        {
            Picked = true,
            Instance = column.IsCpu ? column.Object : null,
        };
        return ColumnMapping.One(series, column.Index);
    }

    private static ColumnMapping? Known(Column column, List<Column> all, Func<double> intervalMs)
    {
        var metric = column.Is("Usage") ? Metrics.CpuUsage : OfCpu.GetValueOrDefault(column.Measurement);
        if (metric is not null)
            return ColumnMapping.One(SeriesOf(column.Object, metric, column), column.Index);
        if (!column.Is("Ready") && !column.Is("Co-stop"))
            return null;

        // These are milliseconds in each interval, summed over the vCPUs. The chart may have only some of the vCPUs,
        // so only their own columns give a figure for one vCPU.
        var toPercent = 100 / intervalMs();
        var alike = all.FindAll(other => other.Is(column.Measurement));
        var vcpus = alike.Where(other => other.IsCpu).Select(other => other.Index).ToList();
        var isOneMachine = alike.Count - vcpus.Count == 1;
        if (vcpus.Count > 0 && isOneMachine)
        {
            var perVcpu = column.Is("Ready") ? Metrics.CpuReady : Metrics.CpuCoStop;
            var series = SeriesOf(column.Object, perVcpu, column) with { Source = $"{column.Measurement}{For}*" };
            return ColumnMapping.Sum(series, vcpus, toPercent / vcpus.Count);
        }

        var perVm = column.Is("Ready") ? Metrics.CpuGroupReady : Metrics.CpuGroupCoStop;
        return ColumnMapping.One(SeriesOf(column.Object, perVm, column), column.Index, toPercent);
    }

    /// <summary>vCenter knows hosts by their full name or address, and VMs mostly by a short one.</summary>
    private static Series SeriesOf(string entity, string metric, Column column)
    {
        var role = entity.Contains('.') ? MachineRole.PhysicalHost : MachineRole.VirtualMachine;
        return new Series(entity, role, metric, column.Source);
    }

    private static double IntervalMs(ExportFile file, CsvStream rows, int time)
    {
        var times = new TimeCells(file, () => rows.Peek([time], RowsToFindInterval));
        var ms = rows.Peek([time], RowsToFindInterval)
            .Select(cell => TimeCells.Ms(times.Read(cell)))
            .Where(double.IsFinite)
            .Order()
            .ToList();

        // A repeated time has lost its seconds, and tells no interval.
        var shortestGap = ms.Zip(ms.Skip(1), (earlier, later) => later - earlier).DefaultIfEmpty().Min();
        if (shortestGap > 0)
            return shortestGap;
        throw file.Problem(
            "Ready and Co-stop are milliseconds in each interval, and the times do not tell the interval. "
                + "Export at least two rows, with their seconds."
        );
    }

    private sealed record Column(int Index, string Measurement, string Object, string Source)
    {
        /// <summary>An object that is a number is a logical CPU.</summary>
        public bool IsCpu => Object.All(char.IsAsciiDigit);

        public bool Is(string measurement) => Measurement.Equals(measurement, StringComparison.OrdinalIgnoreCase);
    }
}
