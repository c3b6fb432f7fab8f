using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Results;
using Harness.Control.Storage;
using Harness.Control.Studies;
using Harness.Logging;
using Harness.Protocol;
using Harness.Reporting;

namespace Harness.Cli;

/// <summary>The reports that stand beside stored runs.</summary>
internal static class RunReports
{
    /// <returns>The report's path.</returns>
    public static string Write(RunResult result, string folder) =>
        Report.Of(result, new DirectoryInfo(folder).Name, StudySource.ExperimentOf(folder)).WriteInto(folder);

    /// <summary>A kill or a full disk can leave a stored run without its report.</summary>
    /// <param name="folder">The folder of a run or an experiment.</param>
    /// <returns>The reports that were written.</returns>
    public static List<string> WriteMissing(string folder)
    {
        var written = new List<string>();
        foreach (var run in Directory.GetDirectories(folder).Prepend(folder).Where(LacksReport))
        {
            try
            {
                var result = RunAnalysis.Analyze(RunSource.Open(run));
                written.Add(Write(result, run));
            }
            catch (BadInputException error)
            {
                Logs.Controller.Warn($"{run} gets no report. {error.Message}");
            }
        }
        return written;
    }

    /// <summary>Also writes an experiment's own report, unless it already has every attempt.</summary>
    public static List<string> BringUpToDate(string folder)
    {
        var written = WriteMissing(folder);
        var isExperiment = RunSource.FolderOf(folder) is null && StudySource.Home([folder]) == folder;
        if (!isExperiment)
            return written;

        var reported = File.GetLastWriteTimeUtc(Path.Combine(folder, Report.FileName));
        var changed = File.GetLastWriteTimeUtc(Path.Combine(folder, "experiment.json"));
        if (reported < changed)
        {
            var study = StudySource.Open([folder], new StudyOptions());
            written.Add(Report.Of(StudyAnalysis.Compare(study), study.Sizing).WriteInto(folder));
        }
        return written;
    }

    private static bool LacksReport(string folder) =>
        RunSource.FolderOf(folder) is not null && !File.Exists(Path.Combine(folder, Report.FileName));
}
