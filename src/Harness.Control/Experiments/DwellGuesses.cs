using Harness.Analysis.Dwells;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Steering;
using Harness.Control.Scenarios;
using Harness.Control.Storage;

namespace Harness.Control.Experiments;

/// <summary>Where each dwell gets its guess from.</summary>
internal static class DwellGuesses
{
    /// <summary>How often a dwell is repeated with a lower guess, beside the retries of any invalid run.</summary>
    public const int MostCorrections = 3;

    /// <returns>The guess for this variant's next dwell; null when only a ramp can find it.</returns>
    public static double? Next(Variant variant, IReadOnlyList<Variant> all, Journal journal)
    {
        var latest = journal.Attempts.LastOrDefault(attempt =>
            attempt.Configuration == variant.Name && (attempt.End == AttemptEnd.Valid || attempt.LowerGuess is not null)
        );
        var rampCapacity = journal.GuessRamps.LastOrDefault(ramp => ramp.End == AttemptEnd.Valid)?.Capacity;
        var fromRamp = rampCapacity is { } capacity ? NextGuess.FromRamp(capacity) : (double?)null;
        return latest?.LowerGuess ?? FromResults(variant, all, journal) ?? Given(variant.Scenario) ?? fromRamp;
    }

    /// <returns>What the dwell read, if it was rejected because its guess was too high.</returns>
    public static double? Correction(RunResult result)
    {
        var wasTooHigh = result.Findings.Any(finding => finding.Id == DwellResult.GuessTooHigh);
        return wasTooHigh && result.End != RunEnd.Interrupted ? result.Dwell?.Mean : null;
    }

    public static double? Given(Scenario scenario) => scenario.Dwell?.Guess;

    public static Scenario WithGuess(Scenario scenario, double guess)
    {
        var most = Math.Min(scenario.Ramp.Sessions, scenario.Desktops ?? int.MaxValue);
        var usableGuess = Math.Clamp(Math.Round(guess, 1), 1, most);
        var dwell = scenario.Dwell ?? new();
        return scenario with { Dwell = dwell with { Guess = usableGuess } };
    }

    private static double? FromResults(Variant variant, IReadOnlyList<Variant> all, Journal journal)
    {
        var own = Results(variant, journal);
        var given = Given(variant.Scenario);

        // A guess of its own says that a configuration is unlike the others, and stands until it has a result.
        var others = all.Where(other => other.Name != variant.Name)
            .Where(other => own.Count > 0 || given is null || Given(other.Scenario) == given);
        return NextGuess.FromResults(own, others.Select(other => Results(other, journal)));
    }

    private static List<double> Results(Variant variant, Journal journal) =>
        [.. journal.ValidOf(variant.Name).Select(attempt => attempt.Capacity ?? 0).Where(capacity => capacity > 0)];
}
