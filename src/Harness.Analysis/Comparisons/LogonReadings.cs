using Harness.Analysis.Imports;
using Harness.Analysis.Logons;

namespace Harness.Analysis.Comparisons;

/// <summary>The figures of the drill-down: phases, their parts, and the traced operations in those.</summary>
public static class LogonReadings
{
    public const string TracedRegistry = "Traced registry time";

    public static IEnumerable<Reading> Of(IEnumerable<Logon?> logons) =>
        from phase in PhaseFigures.Of(logons)
        // A run has that figure from its own clock.
        where phase.Name != PhaseNames.WorkloadReady
        let label = PhaseNames.Label(phase.Name)
        from reading in phase
            .Parts.Select(part =>
                Time($"logon.{phase.Name}.{part.Name}", $"Logon: {label}: {part.Name}", part.Ms.Mean, label, part.Name)
            )
            .Prepend(Time($"logon.{phase.Name}", $"Logon: {label}", phase.Ms.Mean, label))
        select reading;

    public static IEnumerable<Reading> Of(Trace? trace) =>
        trace is null ? [] : OfWhole(trace).Concat(OfExtensions(trace));

    private static IEnumerable<Reading> OfWhole(Trace trace)
    {
        foreach (var kind in trace.Classes.Where(kind => kind.Class is Trace.Registry or Trace.Files))
        {
            var metric = $"trace.{kind.Class}";
            var label = $"Traced {kind.Class} time";
            if (kind.TotalMs is { } ms)
                yield return Time(metric, label, ms, label);
            yield return new Reading(
                new Figure($"{metric}.count", $"Traced {kind.Class} operations", "", Direction.Lower)
                {
                    MayBeZero = true,
                },
                kind.Count
            );
            foreach (
                var access in trace.Access.Where(access =>
                    access.Class == kind.Class && access is { TotalMs: not null, Name: not "other" }
                )
            )
            {
                yield return Time($"{metric}.{access.Name}", $"{label}: {access.Name}s", access.TotalMs!.Value);
            }

            foreach (
                var operation in trace.Operations.Where(operation =>
                    operation.Class == kind.Class && operation is { Class: Trace.Registry, TotalMs: not null }
                )
            )
            {
                yield return Time(
                    $"{metric}.{operation.Name}",
                    $"{label}: {operation.Name}",
                    operation.TotalMs!.Value,
                    label,
                    operation.Name
                );
            }
        }
    }

    private static IEnumerable<Reading> OfExtensions(Trace trace)
    {
        var policy = PhaseNames.Label(PhaseNames.GroupPolicy);
        foreach (
            var work in trace
                .Extensions.Where(tally => tally is { TotalMs: not null, Class: Trace.Registry or Trace.Files })
                .GroupBy(tally => (Extension: tally.Extension!, tally.Class))
        )
        {
            var (extension, kind) = work.Key;
            var metric = $"trace.{PhaseNames.GroupPolicy}.{extension}.{kind}";
            var label = $"Traced {kind} time";
            yield return Time(
                metric,
                $"{label} in {extension}",
                work.Sum(tally => tally.TotalMs!.Value),
                policy,
                extension,
                label
            );
            foreach (var operation in work.Where(_ => kind == Trace.Registry))
            {
                yield return Time(
                    $"{metric}.{operation.Name}",
                    $"{label} in {extension}: {operation.Name}",
                    operation.TotalMs!.Value,
                    policy,
                    extension,
                    label,
                    operation.Name
                );
            }
        }
    }

    private static Reading Time(string metric, string label, double ms, params string[] branch) =>
        new(
            new Figure(metric, label, "ms", Direction.Lower)
            {
                MayBeZero = true,
                Branch =
                    branch.Length == 0 ? null : string.Join('\t', branch.Select(level => level.Replace('\t', ' '))),
            },
            ms
        );
}
