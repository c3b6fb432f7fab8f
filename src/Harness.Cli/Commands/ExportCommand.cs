using System.CommandLine;
using System.Diagnostics;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Farms;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Control.Studies;
using Harness.Protocol;
using Harness.Reporting;
using Harness.Reporting.Data;

namespace Harness.Cli.Commands;

internal sealed class ExportCommand
{
    private readonly ReadingOptions _reading = new();
    private readonly SizingOptions _sizing = new();
    private readonly FarmOption _farm;

    private readonly Option<string> _format = new Option<string>("--format")
    {
        Description =
            "csv writes a folder of files, xlsx one workbook, and controlup a folder of snapshots of one run.",
        Required = true,
    }.AcceptOnlyFromAmong("csv", "xlsx", "controlup");

    private readonly Option<string> _output = SharedOptions.Out(
        "PATH",
        "The folder or file to write. "
            + "The default is export, export.xlsx or controlup, in the folder of the run or the experiment, "
            + "or else in the current folder."
    );

    private readonly Option<bool> _noRawData = new("--no-raw-data")
    {
        Description = "Leave the raw data out of the workbook, so that it holds only the sizing.",
    };

    private ExportCommand() => _farm = new FarmOption(_reading, _sizing);

    public static Command Create() => new ExportCommand().Build();

    private Command Build() =>
        new Command("export", "Write raw data for other tools. A workbook also gets the sizing, with live formulas.")
        {
            _reading.Paths,
        }
            .With([_format, _output, _farm.File, _noRawData, _reading.HideNames])
            .With([.. _reading.ForComparing, .. _sizing.All, _reading.PhysicalHosts])
            .Does(Run);

    private Reply Run(ParseResult parsed)
    {
        _farm.RequireItOrPaths(parsed);
        var sources = parsed.GetValue(_reading.Paths) ?? [];
        var kind = parsed.GetRequiredValue(_format);
        var target = parsed.GetValue(_output) ?? Path.Combine(StudySource.Home(sources), UsualName(kind));
        var hasRawData = !parsed.GetValue(_noRawData);
        var asksForSizing = !hasRawData || _sizing.AnyGiven(parsed) || parsed.GetValue(_farm.File) is not null;
        if (asksForSizing && kind != "xlsx")
            throw new BadInputException("Only a workbook holds a sizing. Use --format xlsx.");

        if (_farm.Design(parsed) is { } farm)
        {
            var rawData = hasRawData ? Export.Of(farm) : Export.Empty;
            var reply = WriteWorkbook(rawData, farm, target, _farm.Inputs(parsed, farm));
            return reply with { Warnings = FarmSummary.Warnings(farm) };
        }

        var study = _reading.Open(parsed);
        var run = ReadingOptions.OnlyRun(study);
        if (kind == "controlup")
        {
            var snapshots = ControlUpExport.Write(run, target, study.Zone);
            return new Reply(new { Files = snapshots }, [$"Wrote {Say.Count(snapshots.Count, "file")} into {target}"]);
        }

        // A single run is compared only if it is to be sized.
        var comparison = new Lazy<Comparison>(() => _reading.Compare(parsed, study));
        var export = run is null ? Export.Of(comparison.Value) : Export.Of(run);
        var inputs = StudySource.Paths(sources).ToList();
        if (kind == "csv")
            return WriteFolder(export, target, inputs);

        var plan = _sizing.Plan(parsed, study.Sizing);
        var sized = plan.Users is null ? null : comparison.Value.SizedFor(plan);
        var recommended = sized is null ? null : FarmDesigner.OfRecommended(sized);
        if (asksForSizing && recommended is null)
            throw new BadInputException(
                sized?.Recommendation.Answer ?? "Say how many users the farm is for, with --users."
            );
        return WriteWorkbook(hasRawData ? export : Export.Empty, recommended, target, inputs);
    }

    private static string UsualName(string format) =>
        format switch
        {
            "csv" => "export",
            "xlsx" => "export.xlsx",
            "controlup" => "controlup",
            _ => throw new UnreachableException($"The format {format} has no usual name."),
        };

    private static Reply WriteWorkbook(Export export, FarmDesign? farm, string file, IEnumerable<string> inputs)
    {
        SharedOptions.RefuseToReplaceInput([file], inputs);
        SharedOptions.RequireReplaceable(file, ".xlsx");
        string[] earlier = File.Exists(file) ? [file] : [];
        export.WriteWorkbook(file, farm);
        return Written([file], earlier);
    }

    private static Reply WriteFolder(Export export, string folder, IReadOnlyList<string> inputs)
    {
        var files = export.CsvFiles(folder);
        var earlier = Export.EarlierCsvFiles(folder);
        SharedOptions.RefuseToReplaceInput([.. files, .. earlier], inputs);
        export.WriteCsv(folder);
        return Written(files, earlier);
    }

    private static Reply Written(IReadOnlyList<string> files, IReadOnlyList<string> earlier)
    {
        var replaced = earlier.Intersect(files).ToList();
        var removed = earlier.Except(files).ToList();

        List<string> lines = [];
        foreach (var file in files)
            lines.Add(replaced.Contains(file) ? $"Wrote {file}, replacing an earlier export's" : $"Wrote {file}");
        foreach (var file in removed)
            lines.Add($"Removed {file}, which belonged to an earlier export");

        var json = new
        {
            Files = files,
            Replaced = replaced,
            Removed = removed,
        };
        return new Reply(json, lines);
    }
}
