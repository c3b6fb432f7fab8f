using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Protocol;

namespace Harness.Control.Studies;

/// <summary>Sorts other tools' files into configurations: one for each load test, and one for all the rest.</summary>
internal static class ExportStudy
{
    /// <param name="isNamed">The user gave one name to all of it, so its load tests are one configuration.</param>
    public static Study Of(string name, ImportSet set, bool isNamed)
    {
        RequireOneSourceOfLogons(set);
        var loadTests = set.Imports.Where(import => import.IsOfLoadTests).ToList();
        if (loadTests.Count == 0)
            return new Study(name, [new Configuration("", []) { Imports = set }]);

        var others = set.Imports.Where(import => !import.IsOfLoadTests).ToList();
        var runs = TestReplicates.Of(loadTests);

        // A group whose runs are all left out comes last, so that it is never the reference.
        var groups = runs.GroupBy(each => new TestIdentity(
                each.Run.Tool!,
                isNamed ? null : each.Test.Test,
                Version: null
            ))
            .SelectMany(ByVersion)
            .OrderBy(group => group.All(each => each.Run.LeftOut is not null))
            .ToList();

        var identities = groups.ConvertAll(group => group.Key);
        var isAlone = groups.Count == 1 && others.Count == 0;
        var configurations = groups.ConvertAll(group => new Configuration(
            isAlone ? "" : NameOf(group.Key, identities),
            [.. group.Select(each => each.Run)]
        ));
        if (others.Count > 0)
            configurations.Add(new Configuration("", []) { Imports = new ImportSet(others) });

        var pooled = groups.Select(group => PooledWarning([.. group.Select(each => each.Test)])).OfType<Finding>();
        return new Study(name, configurations)
        {
            Notes = [.. loadTests.SelectMany(import => import.Findings), .. pooled],
        };
    }

    /// <summary>A run that does not say its version goes with the latest that does.</summary>
    private static IEnumerable<IGrouping<TestIdentity, TestRun>> ByVersion(IGrouping<TestIdentity, TestRun> runs)
    {
        var latest = runs.Select(each => each.Run.ToolVersion).LastOrDefault(version => version is not null);
        return runs.GroupBy(each => runs.Key with { Version = each.Run.ToolVersion ?? latest });
    }

    private static string NameOf(TestIdentity identity, List<TestIdentity> all)
    {
        var name = identity.Test ?? identity.Tool;
        var namesakes = all.Count(other => name.Equals(other.Test ?? other.Tool, StringComparison.OrdinalIgnoreCase));
        var tool = $"{identity.Tool} {identity.Version}".Trim();
        return namesakes == 1 ? name : $"{name} ({tool})";
    }

    private static Finding? PooledWarning(List<ImportedTest> runs)
    {
        var tests = runs.Where(run => run.LeftOut is null).Select(run => run.Test ?? run.Name).Distinct().ToList();
        if (tests.Count < 2)
            return null;
        var finding = Finding.Warning(
            "tests-pooled",
            $"{Say.Count(tests.Count, "test")} with different names count as runs of one configuration: "
                + $"{NameList.Of(tests)}. If they had other workloads or hosts, their mean describes none of them.",
            "Keep the results of unlike tests in separate files, and give each a NAME=."
        );
        return finding with { Doubt = "its runs may be of different tests" };
    }

    private static void RequireOneSourceOfLogons(ImportSet set)
    {
        var hasCitrix = set.Imports.Any(import => import is { Format: Import.CitrixMonitor, Logons.Count: > 0 });
        var hasSnapshots = set.Imports.Any(import => import is { Format: Import.ControlUp, Logons.Count: > 0 });
        if (hasCitrix && (hasSnapshots || set.HasLogonsFromEvents))
        {
            throw new BadInputException(
                "These files hold logons that Citrix Monitor timed, and logons from ControlUp or Windows events. "
                    + "The tools start and end a logon at different moments. Give their files as separate arguments."
            );
        }
    }

    private sealed record TestIdentity(string Tool, string? Test, string? Version);
}
