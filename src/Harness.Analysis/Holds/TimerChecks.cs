using Harness.Analysis.Findings;
using Harness.Analysis.Lists;
using Harness.Analysis.Results;
using Harness.Protocol.Messages;
using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Holds;

/// <summary>
/// The probe does not use a company's application, so that can slow down or fail while the responses stay fast.
/// </summary>
internal static class TimerChecks
{
    private const int LeastTimings = 8;

    /// <summary>How many times more than the probe a timer has to slow down.</summary>
    private const double MostSlowdown = 2;

    /// <summary>Users do not notice a smaller increase.</summary>
    private const double LeastIncreaseMs = 100;

    private const double MostFailed = 0.01;
    private const int MostNamed = 5;

    public static IEnumerable<Finding> Of(RunResult result)
    {
        if (!result.Valid || JudgedStretch.Of(result) is not { } stretch)
            yield break;

        var timers = TimersIn(stretch, result);
        var withLightLoad = stretch.WithLightLoad(result);
        var timersWithLightLoad = withLightLoad == stretch ? timers : TimersIn(withLightLoad, result);
        var slowed = Slowdowns(timersWithLightLoad, withLightLoad, result);
        if (slowed.Count > 0)
        {
            yield return Finding.Warning(
                "timer-slowed",
                $"{Join(slowed)} The response did not slow down as much, so it does not show what users would feel.",
                "Look at that application and at the servers behind it. Give the timer a limit in gates.timers."
            ) with
            {
                Doubt = "a timer slowed down far more than the response",
            };
        }

        var failed = timers.Select(timer => Failures(timer, stretch)).OfType<string>().ToList();
        if (failed.Count > 0)
        {
            yield return Finding.Warning(
                "timer-failed",
                $"{Join(failed)} A step that fails does less work, which makes the host look stronger than it is.",
                "Fix that step or its application, or raise its timeout."
            ) with
            {
                Doubt = "a timer kept failing",
            };
        }
    }

    private static List<TimerByWindow> TimersIn(JudgedStretch stretch, RunResult result)
    {
        var timers = new Dictionary<string, TimerByWindow>();
        foreach (var step in StepLog.Of(result.Run.Steps).Labelled(label => label.Kind == EventKind.Timer))
        {
            if (!stretch.Windows.Covers(step.AtMs))
                continue;
            if (!timers.TryGetValue(step.Name, out var timer))
            {
                timer = new TimerByWindow(step.Name, stretch.Windows);
                timers[step.Name] = timer;
            }

            timer.Add(step);
        }

        return [.. timers.Values.OrderBy(timer => timer.Name, StringComparer.Ordinal)];
    }

    private static List<string> Slowdowns(List<TimerByWindow> timers, JudgedStretch stretch, RunResult result)
    {
        var responses = result
            .ByLoad.Where(response => response.IsTimed && stretch.Windows.Covers(response.AtMs))
            .ToLookup(response => stretch.Windows.IndexOf(response.AtMs), response => response.Ms);
        return [.. timers.Select(timer => Slowdown(timer, stretch, responses)).OfType<string>()];
    }

    private static string? Slowdown(TimerByWindow timer, JudgedStretch stretch, ILookup<int, double> responses)
    {
        var measured = stretch.Windows.All.Where(window => timer.TimesIn(window).Count >= LeastTimings).ToList();
        if (measured.Count < 2)
            return null;

        var first = measured[0];
        var firstMs = timer.TimesIn(first).Median();
        var firstUpperQuartileMs = timer.TimesIn(first).UpperQuartile();

        bool HasSlowed(int window)
        {
            // The median of no responses is NaN.
            var probeSlowdown = responses[window].Median() / responses[first].Median();
            var allowed = MostSlowdown * (probeSlowdown > 1 ? probeSlowdown : 1);
            var times = timer.TimesIn(window);
            return times.Median() > Math.Max(allowed * firstMs, firstMs + LeastIncreaseMs)
                && times.LowerQuartile() > firstUpperQuartileMs;
        }

        var slowed = measured.FindAll(HasSlowed);
        if (slowed.Count == 0)
            return null;

        var earliest = slowed[0];
        var laterMs = timer.TimesIn(earliest).Median();
        return $"'{timer.Name}' took {Say.Time(firstMs)} at first, "
            + $"and {Say.Time(laterMs)} {stretch.Describe(earliest)}.";
    }

    private static string? Failures(TimerByWindow timer, JudgedStretch stretch)
    {
        if (timer.Failures.WindowsClearlyOver(MostFailed) is not [var earliest, ..])
            return null;

        var example = timer.FailedSteps.First(step => stretch.Windows.IndexOf(step.AtMs) == earliest);
        var failed = timer.Failures.BadIn(earliest);
        var attempts = Say.Count(timer.Failures.EventsIn(earliest), "time");
        var reason = example.Detail?.TrimEnd('.') ?? "no reason was recorded";
        return $"'{timer.Name}' failed {failed:#,0} of {attempts} {stretch.Describe(earliest)}: {reason}.";
    }

    private static string Join(List<string> sentences)
    {
        var more =
            sentences.Count > MostNamed ? $" So did {Say.Count(sentences.Count - MostNamed, "other timer")}." : "";
        return string.Join(' ', sentences.Take(MostNamed)) + more;
    }
}
