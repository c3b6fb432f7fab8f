using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Control.Storage;
using Harness.Protocol;

namespace Harness.Control.Studies;

internal static class StoredExperiment
{
    /// <summary>Every attempt is there, and those that do not count say why.</summary>
    public static Study Read(string folder, StudyOptions options)
    {
        var journal = Journal.Read(folder);
        var attempts = journal.Attempts.ToLookup(
            attempt => attempt.Configuration,
            attempt => Read(folder, attempt, options) with { Folder = RunSource.FolderOf(FolderOf(folder, attempt)) }
        );
        return new Study(
            journal.Name,
            [.. journal.Configurations.Select(name => new Configuration(name, [.. attempts[name]]))]
        )
        {
            IsExperiment = true,
            Margin = MarginOf(journal),
            Ruling = StoppingVerdicts.Of(journal),
            Notes = journal.IsFinished ? [] : [Incomplete(journal)],
        };
    }

    private static string FolderOf(string experiment, Attempt attempt) =>
        Path.Combine(experiment, Path.GetFileName(attempt.Folder));

    private static double MarginOf(Journal journal)
    {
        var written = journal
            .Settings.GetValueOrDefault(journal.Configurations[0])
            ?.GetValueOrDefault("experiment.margin");
        return double.TryParse(written, out var margin) ? margin : StudyAnalysis.UsualMargin;
    }

    private static Finding Incomplete(Journal journal)
    {
        const string Resume = "Run the scenario again with --out on the same folder to resume.";
        if (journal.Automatic is { } automatic)
        {
            var message =
                $"{journal.Name} is not finished: it is in round {automatic.Rounds.Count + 1}. "
                + "A configuration has no verdict until it is settled.";
            var finding = Finding.Warning(StudySource.Incomplete, message, Resume);
            return finding with { Doubt = "the experiment is not finished" };
        }

        var open = journal.OpenPlaces().Count();
        var planned = Say.Count(journal.Order.Count, "planned run");
        var have = open == 1 ? "has" : "have";
        return Finding.Warning(
            StudySource.Incomplete,
            $"{open} of the {planned} of {journal.Name} {have} no valid attempt.",
            Resume
        );
    }

    private static Replicate Read(string folder, Attempt attempt, StudyOptions options)
    {
        if (attempt.End != AttemptEnd.Valid)
        {
            var usualReason = attempt.End == AttemptEnd.Interrupted ? "it was interrupted" : "it was never finished";
            return new Replicate(attempt.Folder) { LeftOut = attempt.Reason ?? usualReason };
        }

        try
        {
            var run = RunReader.Read(FolderOf(folder, attempt));
            return Replicate.Of(attempt.Folder, options.Analyze(run));
        }
        catch (BadInputException error)
        {
            return new Replicate(attempt.Folder) { LeftOut = error.Message };
        }
    }
}
