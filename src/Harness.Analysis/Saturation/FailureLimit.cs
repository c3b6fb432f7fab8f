using Harness.Analysis.Load;
using Harness.Analysis.Results;

namespace Harness.Analysis.Saturation;

/// <summary>
/// Once steps fail, sessions do less work, and whatever the responses say after that flatters the host.
/// </summary>
internal static class FailureLimit
{
    public const double Share = 0.05;

    /// <summary>
    /// Failures beyond that share. Fewer than this happen by chance in a workload that is only flaky.
    /// </summary>
    private const double LeastExcess = 5;

    /// <returns>The load at which the steps began to fail, or null if they did not.</returns>
    public static Capacity? Find(RunResult result, Activity activity, double fromMs = double.NegativeInfinity)
    {
        if (Since(result, fromMs) is not { } sinceMs)
            return null;
        return new Capacity(activity.Load.At(sinceMs), Reached: true, Limit.Failures);
    }

    /// <returns>The moment from which over 5% of the steps fail: the minimum of a running sum of the excess.</returns>
    public static double? Since(RunResult result, double fromMs = double.NegativeInfinity)
    {
        var firstFailure = result
            .FailedSteps.Where(step => step.IsOfWorkload && step.AtMs >= fromMs)
            .Min(step => (double?)step.AtMs);
        if (firstFailure is null)
            return null;

        var steps = RunAnalysis
            .MeasuredSteps(result)
            .Where(step => step.IsOfWorkload && step.AtMs >= firstFailure)
            .Select(step => (step.AtMs, step.HasFailed))
            .OrderBy(step => step.AtMs);

        double excess = 0;
        double from = 0;
        foreach (var step in steps)
        {
            if (excess <= 0)
            {
                excess = 0;
                from = step.AtMs;
            }

            excess += (step.HasFailed ? 1 : 0) - Share;
        }

        return excess >= LeastExcess ? from : null;
    }
}
