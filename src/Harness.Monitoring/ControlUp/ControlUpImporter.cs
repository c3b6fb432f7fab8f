using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.ControlUp;

/// <summary>ControlUp's exports. Each file is one moment, so all files of a view together are one export.</summary>
internal sealed class ControlUpImporter : IImporter
{
    public bool Recognises(ExportFile file) => Layout.Of(file) is not null;

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files
            .Select(file => (file.Source, file.Options, Layout.Of(file)!.View))
            .GroupBy(file => file.View)
            .Select(view =>
                Read(
                    view.Key,
                    [
                        .. view.OrderBy(file => Layout.TimeIn(Path.GetFileName(file.Source.Path)))
                            .Select(file => file.Source),
                    ],
                    view.First().Options
                )
            );

    private static Import Read(View view, List<ExportSource> sources, ImportOptions options)
    {
        var paths = sources.ConvertAll(source => source.Path);
        var import = new Import(
            paths.Count == 1
                ? paths[0]
                : $"{Path.Combine(Path.GetDirectoryName(paths[0]) ?? "", view.Name)} ({Say.Count(paths.Count, "file")})",
            Import.ControlUp
        );
        var series = new SeriesSet();
        var absent = new AbsentProcesses();
        var logons = new List<Logon>();
        var fingerprints = new HashSet<string>();
        var omissions = new Omissions();
        // Two monitors may report the same machine at the same moment, and a merged export repeats the files that it was made of.
        var seen = new HashSet<(string Entity, double AtMs)>();
        var distinctAt = 10_000;
        foreach (var source in sources)
        {
            var snapshot = Importer.Guarded(source.Path, () =>
                new Snapshot(new ExportFile(source, options), omissions)
            );
            if (!fingerprints.Add(snapshot.Fingerprint))
                continue;
            var fresh = snapshot
                .Values.Select(value => (value.Series.Entity, value.AtMs))
                .Distinct()
                .Where(key => double.IsNaN(key.AtMs) || seen.Add(key))
                .ToHashSet();
            foreach (
                var (own, atMs, value) in absent.Fill(
                    snapshot.Values.Where(value => fresh.Contains((value.Series.Entity, value.AtMs)))
                )
            )
            {
                series.Add(series.Track(own), atMs, value);
            }

            logons.AddRange(snapshot.Logons);
            if (logons.Count > distinctAt)
                distinctAt = 10_000 + (2 * (logons = [.. ImportSet.Once(logons)]).Count);
            import = snapshot.AddTo(import);
        }

        import = series.AddTo(omissions.AddTo(import)) with
        {
            Fingerprints = [.. fingerprints],
            Logons = [.. ImportSet.Once(logons).OrderBy(logon => logon.Started)],
        };
        return import.Series.Any(each => double.IsNaN(each.Points[0].AtMs))
            ? import with
            {
                Findings = [.. import.Findings, Untimed(import)],
            }
            : import;
    }

    private static Finding Untimed(Import import) =>
        Finding.Warning(
            "no-time",
            $"{import.Name} does not say when it was taken, so its counters have means but no curves.",
            $"Keep the name that ControlUp gave the file, which ends in its time as MM_dd_yyyy_HH_mm_ss, or add a column {Layout.TimeColumn}."
        );
}
