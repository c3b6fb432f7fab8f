using Harness.Analysis;
using Harness.Control.Storage;
using Harness.Logging;
using Harness.Protocol;
using Harness.Reporting;

namespace Harness.Cli;

/// <summary>A kill or a full disk can leave a stored run without its report.</summary>
internal static class RunReports
{
    /// <param name="folder">A run's or an experiment's.</param>
    /// <returns>The reports that were written.</returns>
    public static List<string> WriteMissing(string folder)
    {
        var written = new List<string>();
        foreach (var run in Directory.GetDirectories(folder).Prepend(folder).Where(LacksReport))
        {
            try
            {
                written.Add(Report.Of(RunAnalysis.Analyze(RunSource.Open(run))).WriteInto(run));
            }
            catch (BadInputException error)
            {
                Logs.Controller.Warn($"{run} gets no report. {error.Message}");
            }
        }
        return written;
    }

    private static bool LacksReport(string folder) =>
        RunSource.FolderOf(folder) is not null && !File.Exists(Path.Combine(folder, Report.FileName));
}
