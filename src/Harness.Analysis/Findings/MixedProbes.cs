using Harness.Analysis.Results;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>Each agent runs the newest probe that it has, so a farm that is partly upgraded runs two.</summary>
internal static class MixedProbes
{
    public static Finding? Check(RunResult result)
    {
        var hostsByVersion = (
            from machine in result.Run.Machines
            from version in machine.Facts.GetValueOrDefault(Facts.ProbeVersion)?.Split(", ") ?? []
            group machine.Name by version
        ).ToList();
        if (hostsByVersion.Count < 2)
            return null;

        var evidence = hostsByVersion.Select(hosts => $"version {hosts.Key} on {string.Join(", ", hosts.Take(3))}");
        return Finding.Warning(
            "mixed-probes",
            $"The sessions ran different probes: {string.Join("; ", evidence)}. "
                + "One baseline does not hold for both, so the capacity may be wrong.",
            "Install the same agent on every session host, or set probe.version: 1."
        ) with
        {
            Doubt = "the sessions ran different probes",
        };
    }
}
