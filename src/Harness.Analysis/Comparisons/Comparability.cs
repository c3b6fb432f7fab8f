using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Comparisons;

/// <summary>A way in which runs did not measure the same thing.</summary>
internal enum Mismatch
{
    Tool,
    Test,
    Probe,
    Workload,
}

/// <summary>Which runs may be pooled or judged side by side. What a run does not tell is taken to be alike.</summary>
internal static class Comparability
{
    private static readonly string[] WorkloadKeys =
    [
        "workload.steps",
        "workload.setup",
        "workload.teardown",
        "workload.choices",
        "mix.",
        "probe.every",
    ];

    /// <summary>Where a file lay on the controller changes no work. A script is known by its digest.</summary>
    private static readonly string[] PlaceKeys = [".script.file", ".workload.data", ".workload.loop_data"];

    /// <summary>The gravest first.</summary>
    public static IReadOnlyList<Mismatch> MismatchesAmong(IEnumerable<Replicate> runs)
    {
        var all = runs.ToList();
        return [.. Enum.GetValues<Mismatch>().Where(mismatch => IsAmong(mismatch, all))];
    }

    public static string Describe(Mismatch mismatch) =>
        mismatch switch
        {
            Mismatch.Tool => "were measured by different tools",
            Mismatch.Test => "had different kinds of test",
            Mismatch.Probe => "ran different probes",
            Mismatch.Workload => "ran different workloads",
            _ => throw new ArgumentOutOfRangeException(nameof(mismatch)),
        };

    /// <summary>
    /// A configuration's ramps, or else its dwells, give its capacity. Its other runs are then left out.
    /// </summary>
    public static Study PreferRamps(Study study) =>
        study with
        {
            Configurations = [.. study.Configurations.Select(PreferRamps)],
        };

    public static string NameOf(TestKind test) =>
        test is TestKind.Ramp or TestKind.Dwell ? Say.Word(test) : $"{Say.Word(test)} test";

    public static bool SettingsDiffer(IEnumerable<RunResult> results, params string[] keyStarts) =>
        Differ(results.Select(result => SettingsOf(result, keyStarts)));

    private static Configuration PreferRamps(Configuration configuration)
    {
        var kinds = configuration.Valid.Where(run => run.LooksForCapacity).Select(run => run.Test).ToList();
        if (kinds.Count == 0)
            return configuration;

        var preferred = kinds.Contains(TestKind.Ramp) ? TestKind.Ramp : TestKind.Dwell;

        Replicate LeaveOutOtherKind(Replicate run)
        {
            if (run.LeftOut is not null || run.Test == preferred)
                return run;
            return run with { LeftOut = $"it is a {NameOf(run.Test)}, which is not pooled with {NameOf(preferred)}s" };
        }

        return configuration with
        {
            Runs = [.. configuration.Runs.Select(LeaveOutOtherKind)],
        };
    }

    private static bool IsAmong(Mismatch mismatch, List<Replicate> runs)
    {
        var results = runs.Select(run => run.Result).OfType<RunResult>();
        return mismatch switch
        {
            Mismatch.Tool => ToolsDiffer(runs) || VersionsDiffer(runs),
            Mismatch.Test => Differ(runs.Select(run => run.Test.ToString())),
            Mismatch.Probe => SettingsDiffer(results, "probe.scale") || Differ(results.Select(ProbeVersionOf)),
            Mismatch.Workload => SettingsDiffer(results, WorkloadKeys),
            _ => throw new ArgumentOutOfRangeException(nameof(mismatch)),
        };
    }

    /// <summary>Logons from events and snapshots may stand beside our own, but not beside another tool's.</summary>
    private static bool ToolsDiffer(List<Replicate> runs)
    {
        var tiedToTool = runs.FindAll(run => !run.StandsBesideOtherTools);
        var hasForeignTool = tiedToTool.Exists(run =>
            run.Tool is not (null or Replicate.OwnTool or Replicate.DwellTool)
        );
        var withLogons = runs.Where(run => run.Given.Any(reading => reading.Figure.Metric == "logon"));
        var judged = hasForeignTool ? tiedToTool.Concat(withLogons) : tiedToTool;
        return Differ(judged.Select(run => run.Tool?.ToUpperInvariant()));
    }

    private static bool VersionsDiffer(List<Replicate> runs) =>
        runs.GroupBy(run => run.Tool).Any(tool => Differ(tool.Select(run => run.ToolVersion)));

    private static string? ProbeVersionOf(RunResult result) =>
        result.Run.Machines.Select(machine => machine.Facts.GetValueOrDefault(Facts.ProbeVersion)).Max();

    private static string? SettingsOf(RunResult result, string[] keyStarts)
    {
        var settings = result.Run.Setup.Settings;
        if (settings.Count == 0)
            return null;

        var chosen = settings.Where(setting =>
            keyStarts.Any(start => setting.Key.StartsWith(start, StringComparison.Ordinal))
            && !PlaceKeys.Any(end => setting.Key.EndsWith(end, StringComparison.Ordinal))
        );
        return string.Join('\n', chosen.OrderBy(setting => setting.Key));
    }

    private static bool Differ(IEnumerable<string?> traits) => traits.OfType<string>().Distinct().Count() > 1;
}
