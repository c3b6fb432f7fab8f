using Harness.Analysis.Runs;
using Harness.Control.Scenarios;

namespace Harness.Control.Storage;

/// <summary>
/// A run does not store which session ran which workload. That is worked out again from its scenario's mix.
/// </summary>
internal static class StoredMix
{
    /// <summary>Far more than any run has. Assigning workloads up to a damaged number would use all memory.</summary>
    private const int MostSessions = 1_000_000;

    /// <param name="scenario">As read from the run, so that each workload of its mix is an object of its own.</param>
    public static IReadOnlyList<WorkloadGroup> Of(Scenario scenario, IReadOnlyList<Session> sessions)
    {
        if (scenario.Mix is null or [])
            return [];
        var workloads = scenario.Workloads;
        if (workloads.Any(workload => workload.Steps.Count == 0))
            throw new InvalidDataException("A workload of its mix has no steps.");
        if (sessions.Any(session => session.Number is < 1 or > MostSessions))
            throw new InvalidDataException("A session has an impossible number.");

        var mix = new WorkloadMix(scenario);
        var numbers = sessions.Select(session => session.Number);
        var assigned = numbers.ToLookup(number => (object)mix.For(number).Workload, ReferenceEqualityComparer.Instance);
        var names = MakeDistinct([.. workloads.Select(workload => workload.Name)]);
        return [.. workloads.Select((workload, i) => new WorkloadGroup(names[i], assigned[workload].ToHashSet()))];
    }

    /// <summary>A name that is shared gets the workload's place in the mix, as in "office (2)".</summary>
    private static List<string> MakeDistinct(List<string> names)
    {
        bool IsShared(string name) => names.Count(other => other == name) > 1;
        if (!names.Any(IsShared))
            return names;
        // A workload may already be called "office (2)", so the new names are checked too.
        return MakeDistinct([.. names.Select((name, i) => IsShared(name) ? $"{name} ({i + 1})" : name)]);
    }
}
