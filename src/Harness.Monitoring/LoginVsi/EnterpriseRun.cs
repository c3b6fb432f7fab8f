using System.Text.Json;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.LoginVsi;

/// <summary>One test run of Login Enterprise.</summary>
internal sealed record EnterpriseRun(string Id, string Name, DateTimeOffset? Date)
{
    private const double BestEuxScore = 10;

    private static readonly (string Field, Figure Figure)[] EuxFigures =
    [
        ("score", LoadTestFigures.Eux("score", "EUX score")),
        ("baseline", LoadTestFigures.Eux("best", "EUX baseline score")),
        ("steadyStateScore", LoadTestFigures.Eux("steady_state", "EUX steady-state score")),
    ];

    public string? TestId { get; private init; }

    public string? TestName { get; private init; }

    public bool IsLoadTest { get; private init; } = true;

    public string? WhyLeftOut { get; private init; }

    /// <summary>Of two replies for one run, the higher is the later.</summary>
    public int Completeness => (WhyLeftOut is null ? 1 : 0) + Scores.Count;

    private bool IsSaved { get; init; }

    private string? VsiMaxState { get; init; }

    private string? Version { get; init; }

    private List<Reading> Scores { get; init; } = [];

    public static EnterpriseRun Unsaved(string id, DateTimeOffset? date) => new(id, id, date);

    public static EnterpriseRun Of(string id, JsonElement run)
    {
        var vsiMax = run.Field("vsiMax");
        var eux = run.Field("euxScore");
        var testName = run.Field("testRunConfigurationSnapshot").Text("name")
            ?? run.Field("testConfigurationSnapshot").Text("name");
        var name = run.Amount("counter") is { } counter ? $"#{counter}" : id;
        return new EnterpriseRun(id, name, run.Timestamp("started") ?? run.Timestamp("created"))
        {
            IsSaved = true,
            TestId = run.Text("testId"),
            TestName = testName,
            IsLoadTest = run.TextIs("type", "LoadTest") || (run.Text("type") is null && vsiMax.IsObject()),
            WhyLeftOut = WhyNotFinished(run),
            VsiMaxState = vsiMax.Text("state"),
            Version = eux.Text("version") ?? vsiMax.Text("version"),
            Scores = [.. VsiMaxOf(vsiMax), .. EuxOf(eux)],
        };
    }

    public ImportedTest ToTest(EnterpriseReplies replies)
    {
        var test = new ImportedTest(Name)
        {
            Test = replies.NameOf(TestId),
            Date = Date,
            Version = Version,
        };
        if (WhyLeftOut is not null)
            return test with { LeftOut = WhyLeftOut };

        List<Reading> readings = [.. Scores, .. replies.MeasurementsOf(Id).Readings(replies.NameOf)];
        return test with { Readings = readings, LeftOut = readings.Count == 0 ? "it has no figures" : null };
    }

    public IEnumerable<Finding> Findings(EnterpriseMeasurements measurements)
    {
        if (!IsSaved)
        {
            yield return Finding.Warning(
                "run-missing",
                $"only the measurements of run {Name} were saved, so it may have been aborted, or be no load test.",
                "Save the run's own reply beside them."
            );
        }
        else if (!Scores.Exists(score => score.Figure == LoadTestFigures.VsiMax))
        {
            var finding = Finding.Warning(
                "no-vsimax",
                $"run {Name} has no VSImax. Its state is '{VsiMaxState ?? "missing"}'.",
                "See the run in Login Enterprise. Its other figures count."
            );
            // The runs that are left would be the better ones.
            var wasTooSlow = "belowThreshold".Equals(VsiMaxState, StringComparison.OrdinalIgnoreCase);
            yield return wasTooSlow ? finding with { Doubt = "a run was too slow to have a VSImax" } : finding;
        }

        if (measurements.Missing is { } missing)
        {
            yield return Finding.Warning(
                "page-missing",
                $"{missing:#,0} measurements of run {Name} are on no saved page, so it has no logon times or timers.",
                "Save the other pages too, or use `vdi-harness login-enterprise`."
            );
        }
        else if (measurements.MayLackPages)
        {
            yield return Finding.Warning(
                "page-missing",
                $"the measurements of run {Name} end with a full page, so its timers may be of only a part of the run.",
                "Ask with includeTotalCount=true, or use `vdi-harness login-enterprise`."
            );
        }
    }

    private static string? WhyNotFinished(JsonElement run)
    {
        if (!run.TextIs("state", "completed"))
            return $"it had not finished: its state was '{run.Text("state") ?? "missing"}'";
        return run.TextIs("result", "completed") ? null : $"its result is '{run.Text("result") ?? "missing"}'";
    }

    private static List<Reading> VsiMaxOf(JsonElement vsiMax)
    {
        var isLowerBound = vsiMax.TextIs("state", "aboveThreshold");
        var isMeasured = isLowerBound || vsiMax.TextIs("state", "completed");
        var sessions = vsiMax.Amount("maxSessions");
        if (!isMeasured || sessions is not (>= 1 and <= int.MaxValue))
            return [];
        return [new Reading(LoadTestFigures.VsiMax, sessions.Value, isLowerBound)];
    }

    private static IEnumerable<Reading> EuxOf(JsonElement eux)
    {
        if (!eux.TextIs("state", "completed"))
            yield break;

        foreach (var (field, figure) in EuxFigures)
        {
            var score = eux.Amount(field);
            if (score is > 0 and <= BestEuxScore)
                yield return new Reading(figure, score.Value);
        }
    }
}
