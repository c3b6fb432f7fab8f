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
        return
        [
            .. from phase in logons.SelectMany(logon => logon.Phases).GroupBy(phase => phase.Name)
            let timed = LowerBounds.Counted(phase, each => each.Ms, each => each.Unfinished)
            where timed.Count > 0
            orderby PhaseNames.Place(phase.Key)
            let parts = phase
                .SelectMany(each =>
                    each.Parts.GroupBy(part => part.Name, (name, alike) => (Name: name, Ms: alike.Sum(part => part.Ms)))
                )
                .GroupBy(part => part.Name, part => part.Ms, (name, times) => new PartFigures(name, Spread.Of(times)!))
            select new PhaseFigures(
                phase.Key,
                Spread.Of(timed.Select(each => each.Ms))!,
                ownMs[phase.Key].Sum() / Math.Max(1, counted.Count),
                [.. parts.OrderByDescending(part => part.Ms.Mean)]
            ),
        ];
    }
}

public sealed record PartFigures(string Name, Spread Ms);
