using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Benchmarks;

/// <summary>One table of Iometer's results. Its columns differ between versions, so they go by name.</summary>
internal sealed class IometerStep(string[] header, List<IometerAccess> specifications, string time)
{
    private const string Depth = "Queue Depth";
    private const string Specification = "Access Specification Name";

    private readonly List<string[]> _workers = [];

    public string Time => time;

    public string[]? Total { get; private set; }

    public void Add(string[] row)
    {
        if (row[0].Equals("ALL", StringComparison.OrdinalIgnoreCase))
            Total ??= row;
        else if (row[0].Equals("WORKER", StringComparison.OrdinalIgnoreCase))
            _workers.Add(row);
    }

    public ImportedTest ToTest(string name, FileNumbers numbers)
    {
        var test = new ImportedTest(name);
        // The last cell of a file that is cut short may have lost digits.
        if (Total is null || Total.Length <= Math.Min(Column(Depth) + 1, header.Length - 1))
            return test with { LeftOut = "its row ALL is missing or cut short" };

        double? Number(params string[] names) => numbers.Read(Cell(Total, names));
        var iops = Number("IOps");
        var reads = Number("Read IOps");
        var writes = Number("Write IOps");
        var addsUp = iops - reads - writes is { } rest && Math.Abs(rest) <= (0.01 * iops) + 0.02;
        if (!addsUp)
            return test with { LeftOut = "its reads and writes do not add up to its IOps, so the row is damaged" };

        var errors = Number("Errors");
        if (errors > 0)
            return test with { LeftOut = $"{errors:#,0} of its I/Os failed" };
        if (iops == 0)
            return test with { LeftOut = "it did no I/O" };

        var figures = new DiskFigures(iops!.Value, reads, writes, Number("MiBps (Binary)", "MBps (Binary)", "MBps"))
        {
            LatencyMs = Number("Average Response Time"),
        };
        return test with { Profile = ProfileOf(Total), Readings = figures.Readings(Import.Iometer) };
    }

    private string ProfileOf(string[] total)
    {
        var name = Cell(total, Specification);
        var hasName = specifications.Exists(access => access.Name == name);
        var used = specifications.Where(access => !hasName || access.Name == name);
        var accesses = used.Select(access => access.Describe()).ToList();
        var depth = DepthOf(total);
        var disks = Cell(total, "# Disks");
        var workers = Cell(total, "# Workers");
        var load = $"Q{depth ?? "?"} T{workers}" + (disks == workers ? "" : $", {disks} targets");
        if (accesses.Count == 0 || accesses.Contains(null) || depth is null)
            return $"{TestImport.UnknownProfile} ({name}, {load})";
        return $"{string.Join(" + ", accesses)}, {load}";
    }

    /// <summary>The row ALL has -1 when the workers' depths differ.</summary>
    private string? DepthOf(string[] total)
    {
        if (int.TryParse(Cell(total, Depth), out var depth) && depth > 0)
            return $"{depth}";

        var depths = _workers.ConvertAll(worker => Cell(worker, Depth));
        return depths.Count == 0 || depths.Contains("") ? null : string.Join('/', depths);
    }

    private int Column(params string[] names) =>
        Array.FindIndex(header, own => names.Any(name => CsvText.SameName(own, name)));

    private string Cell(string[] row, params string[] names) => row.ElementAtOrDefault(Column(names)) ?? "";
}

/// <summary>Part of an access specification: size, % of size, % reads, % random, delay, burst, align, reply.</summary>
internal sealed record IometerAccess(string Name, string[] Cells)
{
    /// <returns>Null when the line is damaged.</returns>
    public string? Describe()
    {
        int? Whole(int column) => int.TryParse(Cells.ElementAtOrDefault(column), out var number) ? number : null;

        var bytes = Whole(0);
        var share = Whole(1);
        var reads = Whole(2);
        var random = Whole(3);
        var delayMs = Whole(4);
        var burst = Whole(5);
        var reply = Whole(7);
        int?[] required = [bytes, share, reads, random, reply];
        if (required.Contains(null))
            return null;

        var order = random switch
        {
            0 => "sequential",
            100 => "random",
            _ => $"{random}% random",
        };
        var part = share == 100 ? "" : $"{share}% of ";
        var pause = delayMs > 0 ? $", {delayMs} ms after each {burst}" : "";
        return $"{part}{bytes / 1024.0}K {order}, {100 - reads}% writes{pause}";
    }
}
