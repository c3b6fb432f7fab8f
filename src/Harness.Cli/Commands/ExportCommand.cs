using System.CommandLine;
using System.Diagnostics;
using Harness.Analysis;
using Harness.Cli.Options;
using Harness.Control.Studies;
using Harness.Protocol;
using Harness.Protocol.Files;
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
                var sources = parsed.GetRequiredValue(reading.Paths);
                var kind = parsed.GetRequiredValue(format);
                var target = parsed.GetValue(output) ?? Path.Combine(StudySource.Home(sources), UsualName(kind));
                var study = reading.Open(parsed);
                if (kind == "controlup")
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
                var inputs = StudySource.Paths(sources).ToList();
                return kind == "xlsx" ? WriteWorkbook(export, target, inputs) : WriteFolder(export, target, inputs);
            });
    }

    private static string UsualName(string format) =>
        format switch
        {
            "csv" => "export",
            "xlsx" => "export.xlsx",
            "controlup" => "controlup",
            _ => throw new UnreachableException($"The format {format} has no usual name."),
        };

    private static Reply WriteWorkbook(Export export, string file, IReadOnlyList<string> inputs)
    {
        RefuseToReplaceInput([file], inputs);
        SharedOptions.RequireReplaceable(file, ".xlsx");
        string[] earlier = File.Exists(file) ? [file] : [];
        export.WriteWorkbook(file);
        return Written([file], earlier);
    }

    private static Reply WriteFolder(Export export, string folder, IReadOnlyList<string> inputs)
    {
        var files = export.CsvFiles(folder);
        var earlier = Export.EarlierCsvFiles(folder);
        RefuseToReplaceInput([.. files, .. earlier], inputs);
        export.WriteCsv(folder);
        return Written(files, earlier);
    }

    private static void RefuseToReplaceInput(IEnumerable<string> files, IEnumerable<string> inputs)
    {
        var both = files.Select(RealPath.Of).Intersect(inputs.Select(RealPath.Of), RealPath.Comparer);
        if (both.FirstOrDefault() is { } input)
            throw new BadInputException($"The export would replace {input} itself. Choose another place with --out.");
    }

    private static Reply Written(IReadOnlyList<string> files, IReadOnlyList<string> earlier)
    {
        var replaced = earlier.Intersect(files).ToList();
        var removed = earlier.Except(files).ToList();
        string[] lines =
        [
            .. files.Select(file =>
                replaced.Contains(file) ? $"Wrote {file}, replacing an earlier export's" : $"Wrote {file}"
            ),
            .. removed.Select(file => $"Removed {file}, which belonged to an earlier export"),
        ];
        return new Reply(
            new
            {
                Files = files,
                Replaced = replaced,
                Removed = removed,
            },
            lines
        );
    }
}
