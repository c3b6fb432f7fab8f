using Harness.Analysis.Imports;
using Harness.Analysis.Logons;

namespace Harness.Analysis.Comparisons;

/// <summary>The figures of the drill-down: phases, their parts, and the traced operations in those.</summary>
public static class LogonReadings
{
    public const string TracedRegistry = "Traced registry time";

    public static IEnumerable<Reading> Of(IEnumerable<Logon?> logons)
    {
        // A run has the time until the workload is ready from its own clock.
        var phases = PhaseFigures.Of(logons).Where(phase => phase.Name != PhaseNames.WorkloadReady);
        foreach (var phase in phases)
        {
            var metric = $"logon.{phase.Name}";
            var label = PhaseNames.Label(phase.Name);
            yield return Time(metric, $"Logon: {label}", phase.Ms.Mean, label);
            foreach (var part in phase.Parts)
                yield return Time(
                    $"{metric}.{part.Name}",
                    $"Logon: {label}: {part.Name}",
                    part.Ms.Mean,
                    label,
                    part.Name
                );
        }
    }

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

            var count = new Figure($"{metric}.count", $"Traced {kind.Class} operations", "", Direction.Lower);
            yield return new Reading(count with { MayBeZero = true }, kind.Count);

            foreach (var access in Timed(trace.Access, kind.Class).Where(access => access.Name != "other"))
                yield return Time($"{metric}.{access.Name}", $"{label}: {access.Name}s", access.TotalMs!.Value);

            if (kind.Class != Trace.Registry)
                continue;

            foreach (var operation in Timed(trace.Operations, kind.Class))
            {
                var name = operation.Name;
                yield return Time($"{metric}.{name}", $"{label}: {name}", operation.TotalMs!.Value, label, name);
            }
        }
    }

    private static IEnumerable<Tally> Timed(IEnumerable<Tally> tallies, string ofClass) =>
        tallies.Where(tally => tally.Class == ofClass && tally.TotalMs is not null);

    private static IEnumerable<Reading> OfExtensions(Trace trace)
    {
        var policy = PhaseNames.Label(PhaseNames.GroupPolicy);
        var byExtension = trace
            .Extensions.Where(tally => tally is { TotalMs: not null, Class: Trace.Registry or Trace.Files })
            .GroupBy(tally => (Extension: tally.Extension!, tally.Class));
        foreach (var work in byExtension)
        {
            var (extension, kind) = work.Key;
            var metric = $"trace.{PhaseNames.GroupPolicy}.{extension}.{kind}";
            var label = $"Traced {kind} time in {extension}";
            string[] branch = [policy, extension, $"Traced {kind} time"];
            yield return Time(metric, label, work.Sum(tally => tally.TotalMs!.Value), branch);

            if (kind != Trace.Registry)
                continue;

            foreach (var operation in work)
            {
                var name = operation.Name;
                yield return Time($"{metric}.{name}", $"{label}: {name}", operation.TotalMs!.Value, [.. branch, name]);
            }
        }
    }

    /// <param name="branch">The figure's place in the drill-down, from the top level on.</param>
    private static Reading Time(string metric, string label, double ms, params string[] branch)
    {
        var levels = branch.Select(level => level.Replace('\t', ' '));
        var figure = new Figure(metric, label, "ms", Direction.Lower)
        {
            MayBeZero = true,
            Branch = branch.Length == 0 ? null : string.Join('\t', levels),
        };
        return new Reading(figure, ms);
    }
}
