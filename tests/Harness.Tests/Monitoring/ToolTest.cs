using Harness.Analysis.Comparisons;
using Harness.Control.Studies;

namespace Harness.Tests.Monitoring;

/// <summary>Opens other tools' results as <c>compare</c> does. The files in tests/cases/tools are synthetic.</summary>
public abstract class ToolTest : ImportTest
{
    protected static readonly StudyOptions ByDay = new() { Imports = InUtc, Replicates = ReplicateKind.Days };

    protected static string Synthetic(string name) => Repository.PathOf($"tests/cases/tools/synthetic-{name}");

    protected static string TextOf(string name) => File.ReadAllText(Synthetic(name));

    protected static Study Open(params string[] paths) => StudySource.Open(paths, ByDay);

    protected static IReadOnlyList<Replicate> RunsOf(string path) => Assert.Single(Open(path).Configurations).Runs;

    protected static Reading ReadingOf(Replicate run, string metric) =>
        Assert.Single(run.Given, reading => reading.Figure.Metric == metric);

    protected static double ValueOf(Replicate run, string metric) => Math.Round(ReadingOf(run, metric).Value, 6);

    protected string Changed(string name, string text, string replacement)
    {
        Assert.Contains(text, TextOf(name));
        return Scratch.Write($"changed-{name}", TextOf(name).Replace(text, replacement));
    }
}
