using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Holds;
using Harness.Analysis.Results;

namespace Harness.Reporting.Pages;

/// <summary>How the figures come about, for a reader who has only the report.</summary>
internal static class Method
{
    private static readonly string[] Density =
    [
        "Density",
        "Capacity per physical host x (1 - headroom), rounded down, or the load at which the limit on CPU, memory or "
            + "logon time is met, or the physical host begins to balloon or swap, if that is lower. The capacity used "
            + "is the lower end of the 95% interval across runs; with fewer than three, an outlying run or unlike "
            + "runs, the lowest that any run allows. A range of densities goes up to the upper end.",
    ];

    public static Table OfFarm() =>
        new(
            [],
            [
                Density,
                [
                    "Hosts",
                    "For each persona, users x (1 + growth) x concurrency / density. A site needs the sum of these, "
                        + "rounded up, plus its spares. With separate pools, each persona is rounded up alone and has "
                        + "spares of its own.",
                ],
                [
                    "Failover",
                    "The same sum with the users that a site takes over, and with the headroom and the spares for a "
                        + "failover. A site gets the most hosts that any case needs.",
                ],
                ["VMs", "The hosts that a persona fills x its VMs on a host, rounded up."],
                [
                    "Logon storm",
                    "The users who lost their sessions log on again, spread evenly over the hosts that are up. "
                        + "That rate is held against the one at which the ramps logged sessions on.",
                ],
            ],
            TextColumns: 2
        );

    public static Table Of(Comparison comparison)
    {
        string[][] rows =
        [
            [
                "Ratio",
                "Each run gives one number for each figure: the median for responses and timers, "
                    + "and the mean for logons and counters. "
                    + "The ratio is the configuration's geometric mean over the reference's. "
                    + "Its 95% interval comes from Welch's t test on the logarithms, "
                    + "with at least three runs a side.",
            ],
            .. VerdictRows(comparison),
            [
                "Equal load",
                "From the start of the ramp to 80% of the lowest capacity compared. "
                    + "Whole runs are compared only when their ramps are identical.",
            ],
            Density,
            [
                "Recommendation",
                "The reference, unless another configuration carries more on each physical host: "
                    + "by a verdict of better, or by a lower bound above every run of the reference. "
                    + "Among several such, the one with the highest density. "
                    + "One with another tool, kind of test, probe or workload is never chosen.",
            ],
            [
                "Hosts",
                "Users x concurrency x (1 + growth) / density, rounded up, plus the spares. The cost is hosts x price.",
            ],
        ];
        return new Table([], rows, TextColumns: 2);
    }

    public static Table Of(RunResult result)
    {
        var silentAfter = Say.Time(result.Run.Setup.Limits.SilentAfter.TotalMilliseconds);
        string[][] rows =
        [
            ["Response", ResponseOf(result)],
            [
                "Load",
                "The number of sessions that make progress. "
                    + $"One that makes none for {silentAfter} is silent, and stuck if that lasts.",
            ],
            [
                "Baseline",
                "The median response while one session probes alone, or without that phase, "
                    + "at up to 15% of the peak load.",
            ],
            [
                "Capacity",
                "The lowest load at which half of the responses pass the threshold, "
                    + "over 5% of the sessions are silent, over 5% of the steps fail, "
                    + "or over 5% of recent logons fail after logon time has doubled. "
                    + "The first is an isotonic crossing, refined by a local logistic fit. "
                    + "A timeout counts as a slow response. "
                    + "This is where the host saturates, so production needs headroom below it.",
            ],
            ["Interval", IntervalOf(result)],
            ["Onset", "The same estimate at 1.25 times the baseline: where users could first notice the load."],
            .. HoldRows(result),
            ["VSImax-style", VsiMaxOf(result)],
        ];
        return new Table([], rows, TextColumns: 2);
    }

    private static string ResponseOf(RunResult result)
    {
        if (result.Run.Timeline is null)
        {
            return "Read from a file. "
                + "How it was measured, and whether sessions froze or failed meanwhile, is not known here.";
        }

        const string Standard =
            "The weighted sum of a fixed round of timers that each session runs between its steps: "
            + "application start, file open, fast and high compression, and compute; "
            + "on a desktop also a small editor's start and its Open dialog. "
            + "It is timed inside the session, so it leaves out the network and the client.";
        var scale = result.Run.Setup.ProbeScale;
        if (scale == 1)
            return Standard;
        return $"{Standard} This run's probe is {scale} times the standard size, "
            + "and compares only with runs of that size.";
    }

    private static string VsiMaxOf(RunResult result)
    {
        var rule = result.Vsimax.Parameters;
        var window = $"{rule.Window} + {rule.WindowPerSession} x load";
        var baseline = $"the {rule.Fastest} fastest responses less the first {rule.Dropped}";
        return $"The load before a moving average of the last {window} responses, "
            + $"trimmed by {rule.Trim:0%} at each end, first passes a threshold above its own baseline ({baseline}). "
            + "It follows the rule of Login VSI 4.1 on other timers, "
            + "and is not comparable with Login VSI's own figures.";
    }

    private static string IntervalOf(RunResult result)
    {
        var spread = Say.Share(result.Run.Setup.Sizing.AssumedSpread());
        return $"95%, if runs of one configuration spread by {spread} (standard deviation). "
            + "One run cannot measure that spread, so it is assumed, "
            + "and joined to the error within the run, from a jackknife over six blocks of responses. "
            + "Three runs or more give an interval that assumes nothing of it.";
    }

    private static IEnumerable<string[]> VerdictRows(Comparison comparison)
    {
        var families = "among the configurations for capacity, and among all other figures together";
        var label = "Verdict";
        if (comparison.Experiment is { } experiment)
        {
            families = "among all of them together";
            label = "Verdict on other figures";
            yield return
            [
                "Verdict on capacity",
                "A stopping rule looks at Welch's interval after each round from the third on. "
                    + $"Inside the margin of {Say.Share(experiment.Margin)} is equivalent; otherwise, "
                    + "clear of 100% is better or worse. The first verdict is final. "
                    + "The interval may miss with a chance of 0.5% before the last round, "
                    + "and at the last of 5% less 0.2% for each earlier look. "
                    + "Several contenders share these chances. "
                    + "The clock alone decides which round is the last. "
                    + "So under 5% of experiments find a difference that is not there. "
                    + "One that ends early tends to overstate the size of the difference, so go by its interval.",
            ];
        }

        yield return
        [
            label,
            $"Better or worse when p is under 0.05 after Holm's correction: {families}. "
                + "An interval is not corrected, so it can exclude 100% without a verdict. "
                + $"Equivalent when the interval lies within {comparison.Margin:0.#%}. "
                + "Otherwise inconclusive, with the runs that would settle it four times in five.",
        ];
    }

    private static IEnumerable<string[]> HoldRows(RunResult result)
    {
        if (result.Hold is not { } hold)
            yield break;

        var windows = Say.Count(hold.Windows.Count, "window");
        var slowShare = HoldWords.Share(hold.MaxSlowShare);
        yield return
        [
            "Hold",
            $"It is cut into {windows}. "
                + "The load is not held from the first in which "
                + $"clearly more than {slowShare} of the responses pass the threshold, "
                + "over 5% of the sessions do not work, or clearly more than 5% of the steps fail. "
                + "\"Clearly\" is a one-sided binomial test, at 1% over all windows together. "
                + "The whole hold is tested too, and a short burst of slow responses counts as one piece of evidence.",
        ];
    }
}
