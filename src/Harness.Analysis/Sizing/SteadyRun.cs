using Harness.Analysis.Comparisons;

namespace Harness.Analysis.Sizing;

/// <summary>A ramp only passes through each load. Holding the density for an hour shows leaks and slow queues too.</summary>
internal static class SteadyRun
{
    public static string Command(Farm farm, Configuration configuration, bool isExperiment)
    {
        var run = configuration.Valid is [var first, ..] ? first : null;
        var setup = run?.Result?.Run.Setup;
        var sessions = farm.Density * (run?.PhysicalHosts ?? 1);
        string[] words =
        [
            "vdi-harness",
            "run",
            .. setup?.Invocation is [_, ..] invocation ? invocation : ["SCENARIO"],
            .. isExperiment && setup?.Invocation.Contains("--configuration") != true
                ? ["--configuration", configuration.Name]
                : Array.Empty<string>(),
            "--set",
            "test=steady",
            "--set",
            $"ramp.sessions={sessions}",
            // The same pace as the test.
            .. setup?.LaunchesPerMinute is { } pace
                ? ["--set", $"ramp.over={Math.Ceiling(60 * sessions / pace)}s"]
                : Array.Empty<string>(),
            "--set",
            "ramp.hold=1h",
            "--set",
            $"gates.min_capacity={sessions}",
        ];
        return string.Join(' ', words.Select(Quote));
    }

    /// <summary>For a POSIX shell. PowerShell reads it alike unless the word holds an apostrophe.</summary>
    private static string Quote(string word) =>
        word.All(letter => char.IsAsciiLetterOrDigit(letter) || "-_./=:".Contains(letter))
            ? word
            : $"'{word.Replace("'", @"'\''")}'";
}
