using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Planning;
using Harness.Analysis.Stopping;
using Harness.Control.Storage;

namespace Harness.Control.Studies;

/// <summary>
/// Carries the stopping rule's verdicts from a journal into a study. Runs that ended when their result looked clear
/// would mislead any other test, so where the rule's verdict does not apply there is none.
/// </summary>
internal static class StoppingVerdicts
{
    /// <returns>Null for a fixed number of repeats.</returns>
    public static Ruling? Of(Journal journal)
    {
        if (journal.Automatic is not { } automatic)
            return null;
        var reference = journal.Configurations[0];
        var hours = journal.Used.TotalHours;
        var pace = new Schedule(Configurations: 2, Rounds.MeanRunTime(journal), Between: TimeSpan.Zero)
        {
            Restore = Rounds.RestoreTime(journal),
        };
        var decisions =
            from look in automatic.Rounds.SelectMany(round => round.Looks)
            where look.Value.Verdict is not null
            select new Decision(look.Key, reference, look.Value, automatic.Margin)
            {
                Needed = NewExperiment.For(look.Value, automatic.Margin, pace, hours),
            };
        return new Ruling(
            reference,
            automatic.Margin,
            journal.IsFinished,
            automatic.Rounds.Count,
            hours,
            automatic.Within.TotalHours
        )
        {
            Decisions = [.. decisions],
        };
    }

    /// <param name="parts">What the study was joined from.</param>
    public static Study Apply(Study study, List<Study> parts, StudyOptions options)
    {
        if (parts.TrueForAll(part => part.Ruling is null))
            return study;

        List<Study> SourcesOf(Configuration configuration) => parts.FindAll(part => Has(part, configuration.Name));

        Ruling? OnlyRulingOf(Configuration configuration) =>
            SourcesOf(configuration) is [var only] ? only.Ruling : null;

        // The verdicts hold only against the experiment's own reference, and with its own threshold.
        var reference = study.Configurations[0];
        var ruling = OnlyRulingOf(reference);
        if (ruling?.Reference != reference.Name || options.ThresholdMs is not null)
            ruling = null;

        bool IsRuled(Configuration contender) => ruling is not null && ReferenceEquals(OnlyRulingOf(contender), ruling);

        Decision? DecisionOn(Configuration contender) =>
            IsRuled(contender) && contender.MeasuresLike(reference)
                ? ruling!.Decisions.FirstOrDefault(decision => decision.Configuration == contender.Name)
                : null;

        var configurations = study
            .Configurations.Select(each =>
                each with
                {
                    IsStoppedByRule = SourcesOf(each).Exists(part => part.Ruling is not null),
                    Decision = DecisionOn(each),
                }
            )
            .ToList();
        var unjudged = configurations
            .Skip(1)
            .Where(each => (each.IsStoppedByRule || configurations[0].IsStoppedByRule) && !IsRuled(each));
        Finding?[] notes = [NotJudged([.. unjudged], reference), OtherMargin(ruling, options.Margin)];
        return study with
        {
            Ruling = ruling,
            Configurations = configurations,
            Notes = [.. study.Notes, .. notes.OfType<Finding>()],
        };
    }

    private static bool Has(Study part, string configuration) =>
        part.Configurations.Any(each => each.Name.Equals(configuration, StringComparison.OrdinalIgnoreCase));

    private static Finding? NotJudged(List<Configuration> contenders, Configuration reference)
    {
        if (contenders.Count == 0)
            return null;
        var names = Say.List(contenders.Select(each => each.Name), most: 4);
        return Finding.Warning(
            "not-the-rules-comparison",
            $"There is no verdict on {names} against {reference.Name}. "
                + "Some of the runs are of an experiment with repeats: auto, "
                + "which ends as soon as its result looks clear, so any test but its own would be wrong too often.",
            "For its verdict, give that experiment alone, without --reference or --threshold-ms. "
                + "To pool experiments, give them a number of repeats."
        );
    }

    private static Finding? OtherMargin(Ruling? ruling, double? asked)
    {
        if (ruling is null || asked is not { } margin || margin == ruling.Margin)
            return null;
        return Finding.Warning(
            "margin-is-fixed",
            $"The margin of {Say.Share(margin)} is not used. "
                + $"The experiment was ended by its own margin of {Say.Share(ruling.Margin)}, "
                + "and its verdicts are final.",
            "For another margin, set experiment.margin in a new experiment."
        );
    }
}
