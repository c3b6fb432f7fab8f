using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;

namespace Harness.Monitoring.Importing;

/// <summary>The import of a file of tests, with a finding for each kind of thing that did not count.</summary>
internal static class TestImport
{
    public const string UnknownProfile = "unknown profile";

    public static Import Of(ExportFile file, string format, List<ImportedTest> tests, IEnumerable<Finding?> findings)
    {
        if (tests.Count == 0)
            throw file.Problem($"it holds no result of {ToolNames.Of(format)}.");
        return Of(file.Path, [file.Fingerprint()], format, tests, findings);
    }

    public static Import Of(
        string name,
        IReadOnlyList<string> fingerprints,
        string format,
        List<ImportedTest> tests,
        IEnumerable<Finding?> findings
    )
    {
        var leftOut = tests.FindAll(test => test.LeftOut is not null);
        Finding?[] all = [LeftOut(name, leftOut, tests.Count), Unknown(name, tests), Undated(name, tests), .. findings];
        return new Import(name, format)
        {
            Fingerprints = fingerprints,
            Rows = tests.Count - leftOut.Count,
            SkippedRows = leftOut.Count,
            Tests = tests,
            Findings = [.. all.OfType<Finding>()],
        };
    }

    private static Finding? LeftOut(string name, List<ImportedTest> leftOut, int count)
    {
        if (leftOut.Count == 0)
            return null;

        var reasons = NameList.Of(leftOut.Select(test => $"{test.Name} ({test.LeftOut})"));
        return Finding.Warning(
            "tests-unfinished",
            $"{name}: {leftOut.Count:#,0} of {Say.Count(count, "test")} did not count: {reasons}.",
            "Run those tests again, or save their results once they have ended."
        );
    }

    private static Finding? Undated(string name, List<ImportedTest> tests)
    {
        var count = tests.Count(test => test is { Date: null, LeftOut: null });
        if (count == 0)
            return null;
        return Finding.Info(
            "tests-undated",
            $"{name} has no date that can be read for {Say.Count(count, "test")}.",
            "Their figures count in a comparison, but have no place in time."
        );
    }

    private static Finding? Unknown(string name, List<ImportedTest> tests)
    {
        var count = tests.Count(test => test.Profile?.StartsWith(UnknownProfile, StringComparison.Ordinal) == true);
        if (count == 0)
            return null;
        return Finding.Warning(
            "unknown-profile",
            $"{name} does not give the whole profile (block size, pattern, queue depth) of {Say.Count(count, "test")}. "
                + "The tests that it is compared with may have used other settings.",
            "Keep the tool's whole output. With fio, use group_reporting only for jobs that are alike."
        );
    }
}
