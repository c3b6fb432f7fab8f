using System.CommandLine;
using Harness.Analysis;
using Harness.Cli.Options;
using Harness.Control.Studies;
using Harness.Protocol;
using Harness.Reporting;
using Harness.Reporting.Data;

namespace Harness.Cli.Commands;

internal static class ExportCommand
{
    public static Command Create()
    {
        var reading = new ReadingOptions();
        var format = new Option<string>("--format")
        {
            Description =
                "csv writes a folder of files, xlsx one workbook, and controlup a folder of snapshots of one run.",
            Required = true,
        }.AcceptOnlyFromAmong("csv", "xlsx", "controlup");
        var output = SharedOptions.Out(
            "PATH",
            "Where to write. The default is export, export.xlsx or controlup, with the run or the experiment, or else in the current folder."
        );
        return new Command("export", "Write raw data for other tools.")
        {
            reading.Paths,
            format,
            output,
            reading.HideNames,
        }
            .With(reading.ForComparing)
            .Does(parsed =>
            {
                var (sources, isWorkbook) = (parsed.GetRequiredValue(reading.Paths), parsed.GetValue(format) == "xlsx");
                var target = parsed.GetValue(output)
                    ?? Path.Combine(
                        StudySource.Home(sources),
                        isWorkbook ? "export.xlsx"
                            : parsed.GetValue(format) == "csv" ? "export"
                            : "controlup"
                    );
                var study = reading.Open(parsed);
                if (parsed.GetValue(format) == "controlup")
                {
                    var snapshots = ControlUpExport.Write(ReadingOptions.OnlyRun(study), target, study.Zone);
                    return new Reply(
                        new { Files = snapshots },
                        [$"Wrote {Say.Count(snapshots.Count, "file")} into {target}"]
                    );
                }

                var export = ReadingOptions.OnlyRun(study) is { } run
                    ? Export.Of(run)
                    : Export.Of(reading.Compare(parsed, study));

                var files = isWorkbook ? [target] : export.CsvFiles(target);
                if (
                    files
                        .Select(Path.GetFullPath)
                        .Intersect(StudySource.Paths(sources).Select(Path.GetFullPath))
                        .FirstOrDefault() is
                    { } source
                )
                {
                    throw new BadInputException(
                        $"The export would replace {source} itself. Choose another place with --out."
                    );
                }

                if (isWorkbook)
                {
                    SharedOptions.RequireReplaceable(target, ".xlsx");
                    export.WriteWorkbook(target);
                }
                else
                {
                    export.WriteCsv(target);
                }
                return new Reply(new { Files = files }, files.Select(file => $"Wrote {file}"));
            });
    }
}
