using System.CommandLine;
using Harness.Analysis;
using Harness.Analysis.Imports;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Control.Storage;
using Harness.Monitoring.Importing;

namespace Harness.Cli.Commands;

internal static class ImportCommand
{
    public static Command Create()
    {
        var files = new Argument<string[]>("FILE")
        {
            Description =
                "Exports of ControlUp, Perfmon, esxtop, vCenter, PowerCLI's Get-Stat, "
                + "Process Monitor or Citrix Monitor, "
                + "results of Login Enterprise, Login VSI 4, DiskSpd, fio, Iometer or PassMark, "
                + "Windows event XML, or folders of them.",
            Arity = ArgumentArity.OneOrMore,
        };
        var into = new Option<string>("--into")
        {
            Description = "Store the imported data in this run's folder, and write its report again.",
            HelpName = "RUN",
        };
        var flags = new ImportFlags();
        return new Command("import", "Read other tools' exports, and say what they hold.") { files, into }
            .With(flags.All)
            .Does(parsed =>
            {
                var paths = parsed.GetRequiredValue(files);
                var options = flags.Options(parsed);
                if (parsed.GetValue(into) is not { } run)
                {
                    var imports = new ImportSet(Importer.Read(paths, options));
                    return ImportView.Of(ImportSummary.Of(imports));
                }

                var (found, folder) = StoredImports.Into(run, paths, options);
                var summary = ImportSummary.Of(found);
                var result = RunAnalysis.Analyze(RunSource.Open(folder));
                var report = RunReports.Write(result, folder);
                return ImportView.Of(summary, $"Report: {report}");
            });
    }
}
