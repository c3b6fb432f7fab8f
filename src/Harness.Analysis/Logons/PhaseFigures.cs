using Harness.Analysis.Results;

namespace Harness.Analysis.Logons;

/// <summary>One phase over many logons.</summary>
/// <param name="Ms">Over the logons that have it. Where it never ended, it counts only if that raises the mean.</param>
/// <param name="OwnMs">The mean over all logons, without overlaps. These add up to the mean logon.</param>
public sealed record PhaseFigures(string Name, Spread Ms, double OwnMs, IReadOnlyList<PartFigures> Parts)
{
    public static IReadOnlyList<PhaseFigures> Of(IEnumerable<Logon?> any)
    {
        var logons = any.OfType<Logon>().ToList();
        var counted = LowerBounds.Counted(logons);
        var ownMs = counted.SelectMany(logon => logon.Phases).ToLookup(phase => phase.Name, phase => phase.OwnMs);

        var figures = new List<PhaseFigures>();
        foreach (var phase in logons.SelectMany(logon => logon.Phases).GroupBy(phase => phase.Name))
        {
            var timed = LowerBounds.Counted(phase, each => each.Ms, each => each.Unfinished);
            if (Spread.Of(timed.Select(each => each.Ms)) is not { } times)
                continue;

            var meanOwnMs = ownMs[phase.Key].Sum() / Math.Max(1, counted.Count);
            figures.Add(new PhaseFigures(phase.Key, times, meanOwnMs, PartsOf(phase)));
        }

        return [.. figures.OrderBy(phase => PhaseNames.Place(phase.Name))];
    }

    /// <summary>
    /// The longest part comes first. A part that ran twice in one logon counts once, with the sum of its times.
    /// </summary>
    private static List<PartFigures> PartsOf(IEnumerable<LogonPhase> inEachLogon)
    {
        var sums =
            from phase in inEachLogon
            from alike in phase.Parts.GroupBy(part => part.Name)
            select (Name: alike.Key, Ms: alike.Sum(part => part.Ms));
        var parts = sums.GroupBy(sum => sum.Name, sum => sum.Ms)
            .Select(times => new PartFigures(times.Key, Spread.Of(times)!));
        return [.. parts.OrderByDescending(part => part.Ms.Mean)];
    }
}

public sealed record PartFigures(string Name, Spread Ms);
