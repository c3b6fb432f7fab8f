using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Comparisons;

/// <summary>The one number that a run contributes to each figure.</summary>
internal static class RunFigures
{
    public static IReadOnlyList<Reading> Of(Replicate run, double? equalLoad)
    {
        if (run.Result is not { } result)
            return run.Given;

        List<Reading> readings = [.. Headline(result).OfType<Reading>(), .. LogonReadings.Of(result.Trace)];
        // A dwell's averages are taken at loads that follow its guess and its capacity, and so differ between the sides.
        if (run.Test == TestKind.Dwell)
            return readings;
        if (equalLoad is { } load)
            readings.AddRange(Within(new RunWindow(result, load), Window.EqualLoad));
        if (result.Run.Timeline is not null)
            readings.AddRange(Within(new RunWindow(result, double.PositiveInfinity), Window.WholeRun));
        return readings;
    }

    public static IReadOnlyList<Reading> CapacitiesPerHost(Replicate run)
    {
        var readings = run.Result is { } result ? Headline(result).OfType<Reading>() : run.Given;
        return
        [
            .. readings
                .Where(reading => reading.Figure.IsCapacity)
                .Select(reading => reading with { Value = reading.Value / (run.PhysicalHosts ?? 1) }),
        ];
    }

    private static IEnumerable<Reading?> Headline(RunResult result)
    {
        static Reading? Read(
            string metric,
            string label,
            string unit,
            Direction better,
            double? value,
            bool reached = true
        ) =>
            value is null
                ? null
                : new Reading(new Figure(metric, label, unit, better) { NeedsSameProbe = true }, value.Value, !reached);
        yield return Read(
            Figure.CapacityMetric,
            "Capacity",
            "sessions",
            Direction.Higher,
            result.Capacity.Sessions,
            result.Capacity.Reached
        );
        yield return Read(
            Figure.VsiMaxMetric,
            "VSImax-style figure",
            "sessions",
            Direction.Higher,
            result.Vsimax.Sessions,
            result.Vsimax.Reached
        );
        yield return Read(Figure.BaselineMetric, "Baseline response", "ms", Direction.Lower, result.BaselineMs);
    }

    private static List<Reading> Within(RunWindow part, Window window)
    {
        var readings = new List<Reading>();
        void Add(string metric, string label, string unit, double? value, bool probe = false)
        {
            if (value is { } number && double.IsFinite(number))
            {
                readings.Add(
                    new Reading(new Figure(metric, label, unit, Direction.Lower) { NeedsSameProbe = probe }, number)
                );
            }
        }

        Add(
            "response",
            "Response",
            "ms",
            part.Responses.Where(response => response.IsTimed).Select(response => response.Ms).Median(),
            probe: true
        );
        // Means, so that the phases add up to the logon.
        var logons = part.Logons.ToList();
        Add("logon", "Logon", "ms", logons.Average(session => session.LogonMs));
        Add("logon.connect", StageLabels.ToConnected, "ms", logons.Average(session => session.ConnectMs));
        Add("logon.session-start", StageLabels.ToCheckIn, "ms", logons.Average(session => session.SessionStartMs));
        Add("logon.workload-ready", StageLabels.ToReady, "ms", logons.Average(session => session.WorkloadReadyMs));
        readings.AddRange(LogonReadings.Of(logons.Select(session => session.Breakdown)));
        readings.AddRange(
            from sample in part.Samples
            group sample.Value by (sample.Role, sample.Metric) into counter
            let figure = Counter.FigureOf(counter.Key.Role, counter.Key.Metric)
            where figure.Better is not null
            select new Reading(figure, counter.Average())
        );
        foreach (
            var timer in part
                .Steps.Where(step => step.Kind != EventKind.Step && step.Outcome != Outcome.Failed)
                .GroupBy(step => (step.Kind, step.Name))
                .OrderBy(timer => timer.Key.Kind)
        )
        {
            Add(
                $"timer.{timer.Key.Name}",
                $"Timer {timer.Key.Name}",
                "ms",
                timer.Select(step => step.Ms).Median(),
                timer.Key.Kind == EventKind.ProbePart
            );
        }

        return readings.ConvertAll(reading => reading with { Figure = reading.Figure.In(window) });
    }
}
