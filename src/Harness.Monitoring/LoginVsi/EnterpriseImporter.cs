using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.LoginVsi;

/// <summary>Saved replies of Login Enterprise, read together, since runs and measurements come apart.</summary>
internal sealed class EnterpriseImporter : IImporter
{
    private static readonly string[] OwnKeys =
    [
        SavedRun.Mark,
        "vsiMax",
        "euxScore",
        "measurementId",
        "rampUpCompleted",
        "appFailureResults",
        "takeScreenshots",
        "connectionResources",
    ];

    public bool Recognises(ExportFile file)
    {
        if (!ForeignJson.IsJson(file))
            return false;

        var isPage = ForeignJson.HasKey(file, "items") && ForeignJson.HasKey(file, "totalCount");
        var isEmptyPage = isPage && !ForeignJson.HasKey(file, "id");
        return isEmptyPage || OwnKeys.Any(key => ForeignJson.HasKey(file, key));
    }

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files)
    {
        var replies = new EnterpriseReplies();
        var paths = new List<string>();
        var fingerprints = new List<string>();
        foreach (var file in files)
        {
            using var document = Importer.ExplainingErrors(file.Path, () => ForeignJson.Parse(file));
            replies.Add(document.RootElement);
            paths.Add(file.Path);
            fingerprints.Add(file.Fingerprint());
        }

        var name = ExportFile.NameOfAll(paths);
        var runs = replies.LoadTestRuns();
        if (runs.Count == 0)
        {
            throw new Protocol.BadInputException(
                $"{name}: these replies of Login Enterprise hold no run of a load test. "
                    + "Save some with `vdi-harness login-enterprise`."
            );
        }

        var tests = runs.ConvertAll(run => run.ToTest(replies));
        return [TestImport.Of(name, fingerprints, Import.LoginEnterprise, tests, Findings(name, replies, runs))];
    }

    private static IEnumerable<Finding> Findings(string name, EnterpriseReplies replies, List<EnterpriseRun> runs)
    {
        var counted = runs.FindAll(run => run.WhyLeftOut is null);
        if (replies.RunsOfOtherTests > 0)
        {
            yield return Finding.Info(
                "other-tests",
                $"{name}: {Say.Count(replies.RunsOfOtherTests, "run")} of other tests than load tests did not count.",
                "Application tests and continuous tests are not read."
            );
        }

        if (replies.MissingRuns > 0)
        {
            yield return Finding.Warning(
                "page-missing",
                $"{name}: the lists count {Say.Count(replies.MissingRuns, "run")} that are on none of the saved pages.",
                "Save the other pages too, or use `vdi-harness login-enterprise`."
            );
        }

        foreach (var run in counted)
        {
            foreach (var finding in run.Findings(replies.MeasurementsOf(run.Id)))
                yield return finding with
                {
                    Message = $"{name}: {finding.Message}",
                };
        }

        var unused = counted.SelectMany(run => replies.MeasurementsOf(run.Id).UnusedKinds).Distinct().ToList();
        if (unused.Count > 0)
        {
            yield return Finding.Info(
                "measurements-left-out",
                $"{name}: these measurements do not belong to a logon or an application, and did not count: "
                    + $"{NameList.Of(unused)}.",
                "Login Enterprise's own charts show them."
            );
        }

        if (replies.BadItems > 0)
        {
            yield return Finding.Warning(
                "rows-skipped",
                $"{name}: {Say.Count(replies.BadItems, "item")} could not be read, and did not count.",
                "Save the replies again, as the server sends them."
            );
        }
    }
}
