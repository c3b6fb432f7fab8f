using Harness.Analysis.Lists;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Findings;

/// <summary>The capacity goes by half of all responses, so the sound hosts of a farm outvote a sick one.</summary>
internal static class SlowHosts
{
    private const int Bands = 20;

    /// <summary>The other hosts are sound at a load while under this share of their responses is slow.</summary>
    private const double SoundShare = 0.4;

    private const double SickShare = 0.75;

    /// <summary>
    /// A slow stretch must span this share of the host's responses, and of the load.
    /// Hosts that are alike saturate closer together than this.
    /// </summary>
    private const double LeastLength = 0.1;

    /// <summary>A desktop is one user, and a few slow ones say nothing about the server under a pool.</summary>
    private const double LeastShareOfPool = 0.05;
    private const int LeastDesktops = 2;

    private const int MostNamed = 5;

    public static Finding? Check(RunResult result)
    {
        if (result is not { Valid: true, ThresholdMs: { } threshold })
            return null;

        var hostOf = result.Run.HostsBySession();
        var hostCount = hostOf.Values.Distinct(StringComparer.OrdinalIgnoreCase).Count();
        if (hostCount < 2)
            return null;

        var sick = FindSick(result, hostOf, threshold);
        var isPool = result.Run.Setup.PoolSize is not null || result.ByLoad[^1].Load < 2 * hostCount;
        var least = isPool ? Math.Max(LeastDesktops, LeastShareOfPool * hostCount) : 1;
        if (sick.Count < least)
            return null;

        var evidence = sick.Take(MostNamed).Select(host => Describe(host.Name, host.Slow));
        var kind = isPool ? "desktop" : "host";
        var wasOrWere = sick.Count == 1 ? "was" : "were";
        var doubt =
            sick.Count == 1
                ? "one host was far slower than the others"
                : $"some {kind}s were far slower than the others";
        return Finding.Warning(
            "slow-host",
            $"{sick.Count:#,0} of {Say.Count(hostCount, kind)} {wasOrWere} slow "
                + $"while most responses of the others were fast. {string.Join(' ', evidence)} "
                + "The capacity is worked out from all responses together, which hides that.",
            $"See what sets such a {kind} apart: its sessions, its vCPUs and memory, its server, or other work on it. "
                + "Then test again."
        ) with
        {
            Doubt = doubt,
        };
    }

    private static List<SickHost> FindSick(RunResult result, IReadOnlyDictionary<int, string> hostOf, double threshold)
    {
        var placed = result.ByLoad.Having(response => hostOf.ContainsKey(response.Session));
        var sick = new List<SickHost>();
        foreach (var (host, places) in PlacesBesideSoundHosts(placed, hostOf, threshold))
        {
            var responses = placed.At(places);
            if (Stretch.Find(responses, response => response.IsSlowerThan(threshold)) is not { } slow)
                continue;
            if (IsLasting(slow, responses.Count) && !IsNearCapacity(slow, result.Capacity))
                sick.Add(new SickHost(host, slow));
        }

        return [.. sick.OrderByDescending(host => host.Slow.Matching).ThenBy(host => host.Name)];
    }

    /// <returns>
    /// For each host, the places of its responses in the bands of load where the others together were sound.
    /// </returns>
    private static Dictionary<string, List<int>> PlacesBesideSoundHosts(
        IReadOnlyList<Response> byLoad,
        IReadOnlyDictionary<int, string> hostOf,
        double threshold
    )
    {
        var found = new Dictionary<string, List<int>>();

        // The responses are in order of load, so each band begins where the one before it ended.
        var bandStart = 0;
        foreach (var band in LoadBands.Of(byLoad, response => response.Load, Bands))
        {
            var isSlow = band.Select(response => response.IsSlowerThan(threshold)).ToArray();
            var slowInBand = isSlow.Count(slow => slow);
            foreach (var (host, places) in ResponsesByHost.Places(band, hostOf, StringComparer.OrdinalIgnoreCase))
            {
                var slowOfOthers = slowInBand - places.Count(place => isSlow[place]);
                var allOfOthers = band.Count - places.Count;
                if (slowOfOthers >= SoundShare * allOfOthers)
                    continue;

                found.TryAdd(host, []);
                found[host].AddRange(places.Select(place => bandStart + place));
            }

            bandStart += band.Count;
        }

        return found;
    }

    private static bool IsLasting(Stretch slow, int responses)
    {
        var isInHold = 2 * slow.Responses.Count(response => response.Phase == Phase.Hold) > slow.Responses.Count;
        var isWide = isInHold || slow.IsWiderThan(LeastLength * slow.To);
        return isWide && slow.Share >= SickShare && slow.Responses.Count >= LeastLength * responses;
    }

    /// <summary>There, which of several equal hosts turns slow first is chance.</summary>
    private static bool IsNearCapacity(Stretch slow, Capacity capacity) =>
        capacity.Reached && slow.From > (1 - ThresholdCrossing.Window) * capacity.Sessions;

    private static string Describe(string host, Stretch slow) =>
        $"On {host}, {slow.DescribeCount()} {slow.Loads} in all were slow, and took up to {Say.Time(slow.LongestMs)}.";

    private sealed record SickHost(string Name, Stretch Slow);
}
