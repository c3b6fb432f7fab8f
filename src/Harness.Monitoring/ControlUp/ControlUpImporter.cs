using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.ControlUp;

/// <summary>ControlUp's exports. Each file is one moment, so all files of a view together are one export.</summary>
internal sealed class ControlUpImporter : IImporter
{
    /// <summary>Every snapshot repeats the logons of the last, so repeats are dropped after this many more.</summary>
    private const int LogonsBetweenMerges = 10_000;

    public bool Recognises(ExportFile file) => Layout.Of(file) is not null;

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files)
    {
        // Only where each file is is kept, since a folder may hold many thousands.
        var byView = files
            .Select(file => (file.Source, file.Options, Layout.Of(file)!.View))
            .GroupBy(file => file.View);
        foreach (var view in byView)
        {
            var sources = view.Select(file => file.Source);
            var inOrder = sources.OrderBy(source => Layout.TimeIn(Path.GetFileName(source.Path)));
            yield return Read(view.Key, [.. inOrder], view.First().Options);
        }
    }

    private static Import Read(View view, List<ExportSource> sources, ImportOptions options)
    {
        var import = new Import(NameOf(view, sources), Import.ControlUp);
        var series = new SeriesSet();
        var absent = new AbsentProcesses();
        var logons = new List<Logon>();
        var fingerprints = new HashSet<string>();
        var leftOut = new LeftOutData();
        var seen = new HashSet<(string Entity, double AtMs)>();
        var mergeAt = LogonsBetweenMerges;
        foreach (var source in sources)
        {
            var snapshot = Importer.ExplainingErrors(source.Path, () =>
                new Snapshot(new ExportFile(source, options), leftOut)
            );
            var isNewFile = fingerprints.Add(snapshot.Fingerprint);
            if (!isNewFile)
                continue;

            foreach (var value in absent.Fill(UnseenValues(snapshot, seen)))
                series.Add(series.Track(value.Series), value.AtMs, value.Value);

            logons.AddRange(snapshot.Logons);
            if (logons.Count > mergeAt)
            {
                logons = [.. ImportSet.Once(logons)];
                mergeAt = LogonsBetweenMerges + (2 * logons.Count);
            }

            import = snapshot.AddTo(import);
        }

        import = series.AddTo(leftOut.AddTo(import)) with
        {
            Fingerprints = [.. fingerprints],
            Logons = [.. ImportSet.Once(logons).OrderBy(logon => logon.Started)],
        };
        var lacksTimes = import.Series.Any(each => double.IsNaN(each.Points[0].AtMs));
        return lacksTimes ? import with { Findings = [.. import.Findings, Untimed(import)] } : import;
    }

    private static string NameOf(View view, List<ExportSource> sources)
    {
        if (sources.Count == 1)
            return sources[0].Path;

        var folder = Path.GetDirectoryName(sources[0].Path) ?? "";
        return $"{Path.Combine(folder, view.Name)} ({Say.Count(sources.Count, "file")})";
    }

    /// <summary>
    /// Two monitors may report the same machine at the same moment, and a merged export repeats the files that it was
    /// made of.
    /// </summary>
    /// <param name="seen">The machines and moments of earlier snapshots. This one's are added.</param>
    private static List<SnapshotValue> UnseenValues(Snapshot snapshot, HashSet<(string Entity, double AtMs)> seen)
    {
        var unseen = snapshot.Values.Where(value => !seen.Contains((value.Series.Entity, value.AtMs))).ToList();
        var timed = unseen.Where(value => !double.IsNaN(value.AtMs));
        seen.UnionWith(timed.Select(value => (value.Series.Entity, value.AtMs)));
        return unseen;
    }

    private static Finding Untimed(Import import) =>
        Finding.Warning(
            "no-time",
            $"{import.Name} does not say when it was taken, so its counters have means but no curves.",
            "Keep the name that ControlUp gave the file, which ends in its time as MM_dd_yyyy_HH_mm_ss, "
                + $"or add a column {Layout.TimeColumn}."
        );
}
