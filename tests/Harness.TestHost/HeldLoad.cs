namespace Harness.TestHost;

/// <summary>The truth that a dwell is to find. It uses none of the product's steering or analysis.</summary>
internal static class HeldLoad
{
    private const int WarmUpProbes = 2;
    private const int CountedProbes = 10;

    /// <summary>
    /// The load at which half of the responses of many runs are slow, when it is held with no logon in flight.
    /// </summary>
    /// <param name="near">Where to start looking.</param>
    public static double Capacity(HostDesign design, int near, int runs)
    {
        var shares = new Dictionary<int, double>();
        double ShareAt(int load)
        {
            if (!shares.ContainsKey(load))
                shares[load] = SlowShare(design, load, runs);
            return shares[load];
        }

        var below = near;
        while (ShareAt(below) > 0.5)
            below--;
        while (ShareAt(below + 1) <= 0.5)
            below++;
        return below + ((0.5 - ShareAt(below)) / (ShareAt(below + 1) - ShareAt(below)));
    }

    /// <summary>Every load gets the same boots, so that the shares rise smoothly.</summary>
    private static double SlowShare(HostDesign design, int load, int runs) =>
        Trials.Run(runs, "held", random => SlowShare(design, load, random)).Average();

    private static double SlowShare(HostDesign design, int load, Random random)
    {
        var cores = new SharedCores(design, random);
        var thresholdMs = (design.WorkMs / cores.Speed) + design.MarginMs;
        var times = new List<double>();
        for (var number = 1; number <= load; number++)
            new HostUser(number, design, cores, response => times.Add(response.Ms)).Start(paused: false);

        cores.RunUntil(WarmUpProbes * design.ProbeEveryMs);
        times.Clear();
        cores.RunUntil((WarmUpProbes + CountedProbes) * design.ProbeEveryMs);
        return (double)times.Count(ms => ms > thresholdMs) / times.Count;
    }
}
