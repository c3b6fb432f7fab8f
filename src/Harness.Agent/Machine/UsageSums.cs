using Harness.Protocol.Messages;

namespace Harness.Agent.Machine;

/// <summary>Turns two lists of processes into counters for each user and each application.</summary>
internal static class UsageSums
{
    private const int MostApplications = 20;
    private const double Megabyte = 1024 * 1024;

    /// <summary>Only users in both lists count, so that each figure covers the whole interval.</summary>
    public static IReadOnlyList<AgentEvent> Between(ProcessList before, ProcessList now, MemoryKind memoryKind)
    {
        var knownUsers = before.Processes.Select(process => process.User).ToHashSet();
        var parts = PartsOf(before, now).Where(part => knownUsers.Contains(part.User)).ToList();
        if (parts.Count == 0)
            return [];

        var intervalMs = now.AtMs - before.AtMs;
        var counters = new List<AgentEvent>();
        void Add(string metric, string detail, double? value)
        {
            if (value is not null)
                counters.Add(new AgentEvent(EventKind.Counter, now.AtMs, metric, value.Value, Detail: detail));
        }

        Add(Metrics.UsageInterval, memoryKind.ToString(), intervalMs);
        foreach (var user in parts.GroupBy(part => part.User))
        {
            Add(Metrics.UserCpu, user.Key, 100 * user.Sum(part => part.CpuMs) / intervalMs);
            Add(Metrics.UserMemory, user.Key, MemoryMb(user));
        }

        foreach (var application in ByApplication(parts))
        {
            Add(Metrics.ApplicationUsers, application.Key, application.DistinctBy(part => part.User).Count());
            Add(Metrics.ApplicationCpu, application.Key, 100 * application.Sum(part => part.CpuMs) / intervalMs);
            Add(Metrics.ApplicationMemory, application.Key, MemoryMb(application));
        }

        return counters;
    }

    private static IEnumerable<Part> PartsOf(ProcessList before, ProcessList now)
    {
        var earlier = before.Processes.ToDictionary(process => process.Key);
        var alreadyCounted = CpuOfEndedByAncestor(before, now);
        foreach (var process in now.Processes)
        {
            var was = earlier.GetValueOrDefault(process.Key);
            var ownMs = Math.Max(0, process.CpuMs - (was?.CpuMs ?? 0));
            var application = process.HasEnded ? Metrics.OtherApplications : process.Name;
            yield return new Part(process.User, application, ownMs, process.MemoryBytes);

            // Linux does not keep the names of the children that this time came from.
            var reapedMs = process.ReapedCpuMs - (was?.ReapedCpuMs ?? 0);
            var uncountedMs = reapedMs - alreadyCounted.GetValueOrDefault(process.Key);
            if (uncountedMs > 0)
                yield return new Part(process.User, Metrics.OtherApplications, uncountedMs, MemoryBytes: 0);
        }
    }

    /// <summary>
    /// A process that ends hands the CPU time of its whole life up to its nearest ancestor that goes on. The part that
    /// the earlier list holds must not count again.
    /// </summary>
    private static Dictionary<(int Id, long Started), double> CpuOfEndedByAncestor(ProcessList before, ProcessList now)
    {
        var remaining = now.Processes.Select(process => process.Key).ToHashSet();
        var byId = before.Processes.ToDictionary(process => process.Id);
        var sums = new Dictionary<(int Id, long Started), double>();
        foreach (var ended in before.Processes.Where(process => !remaining.Contains(process.Key)))
        {
            var survivor = Ancestors(ended, byId).FirstOrDefault(ancestor => remaining.Contains(ancestor.Key));
            if (survivor is not null)
                sums[survivor.Key] = sums.GetValueOrDefault(survivor.Key) + ended.CpuMs + ended.ReapedCpuMs;
        }

        return sums;
    }

    private static IEnumerable<UserProcess> Ancestors(UserProcess process, Dictionary<int, UserProcess> byId)
    {
        // An id that is used again while the list is read could make a circle.
        for (var depth = 0; depth < byId.Count; depth++)
        {
            if (process.ParentId is not { } parentId || !byId.TryGetValue(parentId, out var parent))
                yield break;

            yield return parent;
            process = parent;
        }
    }

    /// <summary>
    /// The applications with the largest share of memory or of CPU time keep their names. The rest are summed as one.
    /// </summary>
    private static IEnumerable<IGrouping<string, Part>> ByApplication(List<Part> parts)
    {
        var allCpuMs = Math.Max(1, parts.Sum(part => part.CpuMs));
        var allBytes = Math.Max(1, parts.Sum(part => part.MemoryBytes ?? 0));
        double Share(IEnumerable<Part> own) =>
            Math.Max(own.Sum(part => part.CpuMs) / allCpuMs, own.Sum(part => part.MemoryBytes ?? 0) / allBytes);

        var named = parts
            .Where(part => part.Application is not (Metrics.OtherApplications or ""))
            .GroupBy(part => part.Application)
            .OrderByDescending(Share)
            .Take(MostApplications)
            .Select(application => application.Key)
            .ToHashSet();
        return parts.GroupBy(part => named.Contains(part.Application) ? part.Application : Metrics.OtherApplications);
    }

    /// <summary>A sum that lacks a part would be too low, so there is none.</summary>
    private static double? MemoryMb(IEnumerable<Part> parts) =>
        parts.Any(part => part.MemoryBytes is null) ? null : parts.Sum(part => part.MemoryBytes) / Megabyte;

    /// <summary>What one process adds: its CPU time within the interval, and its memory at the end.</summary>
    private sealed record Part(string User, string Application, double CpuMs, double? MemoryBytes);
}
