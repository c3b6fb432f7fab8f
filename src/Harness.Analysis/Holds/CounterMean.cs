using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Holds;

/// <summary>The mean of one machine's counter over one window.</summary>
internal sealed record CounterMean(string Machine, int Window, double Value)
{
    public static IEnumerable<CounterMean> AllOf(
        RunResult result,
        TimeWindows windows,
        MachineRole role,
        string metric
    ) =>
        from sample in result.Run.Samples
        where sample.Role == role && sample.Metric == metric && windows.Covers(sample.AtMs)
        group sample.Value by (sample.Machine, Window: windows.IndexOf(sample.AtMs)) into values
        select new CounterMean(values.Key.Machine, values.Key.Window, values.Average());
}
