using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Monitoring;

namespace Harness.Tests.Monitoring;

/// <summary>Analyzes responses CSVs: the stored cases, and ones made on the spot.</summary>
public abstract class ResponsesTest : IDisposable
{
    protected const string Plain = "active_sessions,response_ms";
    protected const string Timed = "time,active_sessions,response_ms";

    private protected Scratch Scratch { get; } = new();

    public void Dispose()
    {
        Scratch.Dispose();
        GC.SuppressFinalize(this);
    }

    protected static string CasePath(string name) => Repository.PathOf($"tests/cases/answers/{name}.csv");

    protected static RunResult Case(string name) => RunAnalysis.Analyze(ResponsesCsv.Read(CasePath(name)));

    protected static Finding Found(RunResult result, string id) =>
        Assert.Single(result.Findings, finding => finding.Id == id);

    /// <summary>A finding that is a warning, and makes the capacity doubtful.</summary>
    protected static Finding Doubted(RunResult result, string id)
    {
        var finding = Found(result, id);
        Assert.Equal(Severity.Warning, finding.Severity);
        Assert.NotNull(finding.Doubt);
        return finding;
    }

    protected static string At(double seconds) => $"{new DateTime(2026, 5, 20, 8, 0, 0).AddSeconds(seconds):s}";

    /// <summary>Each load up to the peak, four times.</summary>
    protected static IEnumerable<int> Loads(int peak = 200) =>
        Enumerable.Range(1, peak).SelectMany(load => Enumerable.Repeat(load, 4));

    /// <summary>The response of a host whose capacity is 150.</summary>
    protected static int Sound(int load) => load <= 150 ? 400 : 3000;

    protected RunResult Analyze(string header, IEnumerable<string> rows) =>
        RunAnalysis.Analyze(ResponsesCsv.Read(Scratch.Write("r.csv", string.Join('\n', rows.Prepend(header)))));

    protected RunResult Ramp(Func<int, double> ms) => Analyze(Plain, Loads().Select(load => $"{load},{ms(load)}"));
}
