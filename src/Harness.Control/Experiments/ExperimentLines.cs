using Harness.Analysis;
using Harness.Analysis.Stopping;
using Harness.Control.Planning;
using Harness.Control.Scenarios;
using Harness.Control.Storage;

namespace Harness.Control.Experiments;

/// <summary>The lines of progress that an experiment prints.</summary>
internal static class ExperimentLines
{
    public static IEnumerable<string> Opening(Plan plan, Journal journal, string path)
    {
        var isFresh = journal is { Attempts: [], GuessRamps: [] };
        var warnings = isFresh ? Warnings(plan) : [];
        if (journal.Automatic is not { } course)
            return warnings.Append(OfFixedRepeats(plan, journal, path));

        return isFresh
            ? warnings.Append($"Into {path}. {ExperimentPlanner.Duration(plan)}")
            : Resumed(journal, course, path);
    }

    public static string Run(Journal journal, int place, Scenario scenario, bool isAgain)
    {
        var position = journal.Automatic is { } course
            ? $"Run {place}, in round {course.Rounds.Count + 1}"
            : $"Run {place} of {journal.Order.Count}";
        var guess = scenario.Setup().Dwell?.Guess is { } sessions ? $", with a guess of {Say.Load(sessions)}" : "";
        var again = isAgain ? ", again" : "";
        return $"{position}: {journal.Order[place - 1]}{again}{guess}";
    }

    public static IEnumerable<string> AfterRound(Journal journal)
    {
        var course = journal.Automatic!;
        yield return $"Round {course.Rounds.Count} is done, after {Time(journal.Used)} of {Time(course.Within)}.";
        foreach (var (name, look) in course.Rounds[^1].Looks)
        {
            if (look.Verdict is { } verdict)
                yield return $"  The verdict on {name} is {Say.Word(verdict)}.";
            else if (look.Round >= StoppingRule.LeastRounds)
                yield return $"  {name} is not settled yet.";
        }
    }

    private static IEnumerable<string> Warnings(Plan plan)
    {
        foreach (var line in ExperimentPlanner.Shortfall(plan))
            yield return line;
        if (plan.Budget is not null && !plan.IsAutomatic)
            yield return "experiment.within takes effect only with repeats: auto.";
    }

    private static string OfFixedRepeats(Plan plan, Journal journal, string path)
    {
        var order = plan.Order();
        var open = journal.OpenPlaces().Select(place => order[place - 1]).ToList();
        var runs = Say.Count(order.Count, "run");
        if (open.Count == 0)
            return $"All {runs} in {path} are done.";

        var resuming = open.Count < order.Count ? $"Resuming with {open.Count} of " : "";
        var isFresh = journal is { Attempts: [], GuessRamps: [] };
        var duration = ExperimentPlanner.Expected(open, withQuickRamp: isFresh);
        return $"{resuming}{runs} into {path}. {duration}";
    }

    private static IEnumerable<string> Resumed(Journal journal, AutomaticRepeats course, string path)
    {
        if (journal.IsFinished)
        {
            yield return $"The experiment in {path} is finished, and is never extended: "
                + "looking again would raise the chance of a false verdict. "
                + "For a new one, choose another folder.";
            yield break;
        }

        var used = $"{Time(journal.Used)} of {Time(course.Within)}";
        yield return $"Resuming round {course.Rounds.Count + 1} into {path}, with {used} used.";
        if (!Rounds.HaveTimeFor(journal.OpenPlaces().Count(), journal, journal.Used))
        {
            yield return "The rest of this round does not fit into experiment.within. "
                + "It is made all the same, as the last, since a verdict needs it.";
        }
    }

    private static string Time(TimeSpan time) => Say.Time(time.TotalMilliseconds);
}
