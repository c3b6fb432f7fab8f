using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Counters;

/// <summary>PowerCLI's <c>Get-Stat | Export-Csv</c>: a row for each value, in any order.</summary>
internal sealed class GetStatImporter : IImporter
{
    public bool Recognises(ExportFile file) => Header(file) is not null;

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.ExplainingErrors(file.Path, () => Read(file)));

    private static CsvHeader? Header(ExportFile file) => CsvHeader.Find(file, names =>
        {
            var plain = names.Select(name => CsvText.Plain(file.Options.UsualName(name))).ToList();
            return plain.Contains("metricid") && plain.Contains("value");
        });

    private static Import Read(ExportFile file)
    {
        var header = Header(file)!;
        using var rows = new CsvStream(file, header, linesAreRows: false);
        return new GetStatRows(file, rows, header.Separator).Read();
    }
}
