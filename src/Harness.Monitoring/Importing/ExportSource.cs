using Harness.Monitoring.Csv;
using Harness.Protocol;

namespace Harness.Monitoring.Importing;

/// <summary>Where the text of an export is: in a file, or in one sheet of a workbook.</summary>
internal sealed record ExportSource(string Path)
{
    public string? SheetName { get; private init; }

    /// <summary>Kept, because a workbook takes long to load.</summary>
    public string? SheetCsv { get; private init; }

    /// <summary>The file itself, or each of its sheets that holds something.</summary>
    public static IReadOnlyList<ExportSource> In(string path)
    {
        using var file = OpenBytes(path);
        var whole = new ExportSource(path);
        if (WorkbookFile.Read(file, path) is not { } sheets)
            return [whole];
        return [.. sheets.Select(sheet => whole with { SheetName = sheet.Name, SheetCsv = sheet.ToCsv() })];
    }

    public static bool IsWorkbook(string path)
    {
        using var file = OpenBytes(path);
        return WorkbookFile.IsOne(file);
    }

    public static FileStream OpenBytes(string path)
    {
        var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite, bufferSize: 0);
        if (file.CanSeek)
            return file;

        file.Dispose();
        throw new BadInputException($"{path}: it is a pipe or a device, and an export must be a file.");
    }
}
