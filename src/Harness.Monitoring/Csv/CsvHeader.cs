using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Csv;

/// <summary>The line of a table that names its columns.</summary>
/// <param name="Line">Counted from 1.</param>
/// <param name="Names">If the header is very long, only its first names.</param>
internal sealed record CsvHeader(int Line, char Separator, string[] Names)
{
    /// <summary>The first line that is a header when it is split at one of the usual separators.</summary>
    public static CsvHeader? Find(ExportFile file, Func<string[], bool> isHeader)
    {
        using var head = new StringReader(file.Head);
        for (var number = 1; number <= CsvText.MostTitleLines && head.ReadLine() is { } line; number++)
        {
            var best = CsvText
                .Separators.Where(line.Contains)
                .Select(separator => new CsvHeader(number, separator, CsvText.SplitLine(line, separator)))
                .Where(header => isHeader(header.Names))
                .MaxBy(header => header.Names.Length);
            if (best is not null)
                return best;
        }

        return null;
    }

    /// <summary>The first line that names this column.</summary>
    public static CsvHeader? WithColumn(ExportFile file, string column) =>
        Find(file, names => names.Any(name => CsvText.SameName(name, column)));
}
