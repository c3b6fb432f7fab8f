using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Sizing;

/// <summary>
/// A ramp only passes through each load. Holding the density for an hour shows leaks and slow queues too.
/// </summary>
internal static class SteadyRun
{
    private const double UsualRampMinutes = 48;

    public static string Command(Farm farm, Configuration configuration, bool isExperiment)
    {
        var run = configuration.Valid is [var first, ..] ? first : null;
        var setup = run?.Result?.Run.Setup;
        var sessions = farm.Density * (run?.PhysicalHosts ?? 1);
        var invocation = setup?.Invocation is { Count: > 0 } recorded ? recorded : ["SCENARIO"];

        List<string> words = ["vdi-harness", "run", .. invocation];
        if (isExperiment && !invocation.Contains("--configuration"))
            words.AddRange(["--configuration", configuration.Name]);

        void Set(string setting) => words.AddRange(["--set", setting]);
        Set("test=steady");
        Set($"ramp.sessions={sessions}");
        if (Pace(setup, sessions) is { } perMinute)
        {
            var seconds = Rounding.Up(60 * sessions / perMinute);
            Set($"ramp.over={seconds}s");
        }

        Set("ramp.hold=1h");
        Set($"gates.min_capacity={sessions}");

        return string.Join(' ', words.Select(Quote));
    }

    /// <summary>In logons a minute: that of the test, unless it was a dwell, whose logons come in a rush.</summary>
    private static double? Pace(RunSetup? setup, int sessions) =>
        setup?.Test == TestKind.Dwell ? sessions / UsualRampMinutes : setup?.LaunchesPerMinute;

    /// <summary>For a POSIX shell. PowerShell reads it alike unless the word holds an apostrophe.</summary>
    private static string Quote(string word) =>
        word.All(letter => char.IsAsciiLetterOrDigit(letter) || "-_./=:".Contains(letter))
            ? word
            : $"'{word.Replace("'", @"'\''")}'";
}
