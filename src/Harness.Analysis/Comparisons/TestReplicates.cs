using Harness.Analysis.Imports;

namespace Harness.Analysis.Comparisons;

/// <summary>Each test of another tool is a run.</summary>
public static class TestReplicates
{
    /// <summary>Tools append to their files, so a later copy of a file holds the earlier tests again.</summary>
    public static IReadOnlyList<TestRun> Of(IEnumerable<Import> imports)
    {
        var found = new List<TestRun>();
        var firstNames = new Dictionary<string, string>();
        var distinct = imports
            .Where(import => import.Tests.Count > 0)
            .DistinctBy(import => string.Join(' ', import.Fingerprints));
        foreach (var import in distinct)
        {
            foreach (var test in import.Tests)
            {
                var run = RunOf(import, test);
                if (run is { LeftOut: null, Date: not null })
                {
                    var identity = IdentityOf(test, run);
                    var isNew = firstNames.TryAdd(identity, run.Name);
                    if (!isNew)
                        run = run with { LeftOut = $"it holds the same data as {firstNames[identity]}" };
                }

                found.Add(new TestRun(test, run));
            }
        }

        return found;
    }

    private static string IdentityOf(ImportedTest test, Replicate run)
    {
        var figures = run.Given.Select(reading => $"{reading.Figure.Metric}={reading.Value}");
        return $"{run.Tool} {test.Test} {run.Date:O} {string.Join(' ', figures)}";
    }

    private static Replicate RunOf(Import import, ImportedTest test) =>
        new(test.Name)
        {
            Given = [.. test.Readings.Select(reading => reading with { Figure = FigureOf(reading.Figure, test) })],
            Tool = ToolNames.Of(import.Format),
            ToolVersion = test.Version,
            Date = test.Date,
            LeftOut = test.LeftOut,
            StandsBesideOtherTools = !import.IsOfLoadTests,
        };

    /// <summary>Only tests with the same profile give the same figure.</summary>
    private static Figure FigureOf(Figure figure, ImportedTest test)
    {
        if (test.Profile is null)
            return figure with { MayBeZero = figure.Branch is not null };

        return figure with
        {
            Metric = $"{figure.Metric} ({test.Profile})",
            Label = $"{figure.Label} ({test.Profile})",
            MayBeZero = true,
        };
    }
}

public sealed record TestRun(ImportedTest Test, Replicate Run);
