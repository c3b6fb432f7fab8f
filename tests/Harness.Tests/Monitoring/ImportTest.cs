using Harness.Analysis.Imports;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Tests.Monitoring;

public abstract class ImportTest : IDisposable
{
    protected static readonly ImportOptions InUtc = new() { Zone = TimeZoneInfo.Utc };

    internal Scratch Scratch { get; } = new();

    public void Dispose()
    {
        Scratch.Dispose();
        GC.SuppressFinalize(this);
    }

    protected static FileSummary Read(string path, ImportOptions? options = null) =>
        Assert.Single(ImportSummary.Of(new ImportSet(Importer.Read([path], options ?? InUtc))).Files);

    protected static string Case(string name) => Repository.PathOf($"tests/cases/exports/{name}");

    protected static string Message(FileSummary file, string id) =>
        Assert.Single(file.Findings, finding => finding.Id == id).Message;

    protected static SeriesSummary Series(FileSummary file, string source) =>
        Assert.Single(file.Series, series => series.Source == source);

    protected static string[] Ids(FileSummary file) => [.. file.Findings.Select(finding => finding.Id)];

    protected FileSummary ReadText(string text, ImportOptions? options = null, string name = "synthetic.csv") =>
        Read(Scratch.Write(name, text), options);

    protected string Refusal(string text, ImportOptions? options = null) =>
        Assert.Throws<BadInputException>(() => ReadText(text, options)).Message;

    protected void AssertSurvivesDamage(string text, string name = "synthetic.csv", int least = 100) =>
        Damage.IsSurvived(text, least, damaged => Harness.Reporting.Data.Json.Of(ReadText(damaged, name: name)));
}
