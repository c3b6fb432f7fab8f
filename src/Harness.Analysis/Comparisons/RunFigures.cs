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

        List<Reading> readings = [.. Headline(result), .. LogonReadings.Of(result.Trace)];

        // A dwell's averages are taken at loads that follow its guess and its capacity, and so differ between the
        // sides.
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
        var readings = run.Result is { } result ? Headline(result) : run.Given;
        return
        [
            .. readings
                .Where(reading => reading.Figure.IsCapacity)
                .Select(reading => reading with { Value = reading.Value / (run.PhysicalHosts ?? 1) }),
        ];
    }

    private static IEnumerable<Reading> Headline(RunResult result)
    {
        if (result.Capacity.Sessions is { } capacity)
        {
            var figure = OfProbe(Figure.CapacityMetric, "Capacity", "sessions", Direction.Higher);
            yield return new Reading(figure, capacity, LowerBound: !result.Capacity.Reached);
        }
        if (result.Vsimax.Sessions is { } vsimax)
        {
            var figure = OfProbe(Figure.VsiMaxMetric, "VSImax-style figure", "sessions", Direction.Higher);
            yield return new Reading(figure, vsimax, LowerBound: !result.Vsimax.Reached);
        }
        if (result.BaselineMs is { } baselineMs)
        {
            var figure = OfProbe(Figure.BaselineMetric, "Baseline response", "ms", Direction.Lower);
            yield return new Reading(figure, baselineMs);
        }
    }

    private static Figure OfProbe(string metric, string label, string unit, Direction better) =>
        new(metric, label, unit, better) { NeedsSameProbe = true };

    private static List<Reading> Within(RunWindow part, Window window)
    {
        var responseMs = part.Responses.Where(response => response.IsTimed).Select(response => response.Ms).Median();
        Reading?[] readings =
        [
            Time("response", "Response", responseMs, needsSameProbe: true),
            .. OfLogons([.. part.Logons]),
            .. OfCounters(part),
            .. OfTimers(part),
        ];
        return [.. readings.OfType<Reading>().Select(reading => reading with { Figure = reading.Figure.In(window) })];
    }

    /// <summary>These are means, so that the phases add up to the logon.</summary>
    private static IEnumerable<Reading?> OfLogons(List<Session> logons) =>
        [
            Time("logon", "Logon", logons.Average(session => session.LogonMs)),
            Time("logon.connect", StageLabels.ToConnected, logons.Average(session => session.ConnectMs)),
            Time("logon.session-start", StageLabels.ToCheckIn, logons.Average(session => session.SessionStartMs)),
            Time("logon.workload-ready", StageLabels.ToReady, logons.Average(session => session.WorkloadReadyMs)),
            .. LogonReadings.Of(logons.Select(session => session.Breakdown)),
        ];

    private static IEnumerable<Reading> OfCounters(RunWindow part) =>
        from sample in part.Samples
        group sample.Value by (sample.Role, sample.Metric) into counter
        let figure = Counter.FigureOf(counter.Key.Role, counter.Key.Metric)
        where figure.Better is not null
        select new Reading(figure, counter.Average());

    private static IEnumerable<Reading?> OfTimers(RunWindow part)
    {
        var timers = part
            .Steps.Where(step => step.Kind != EventKind.Step && step.Outcome != Outcome.Failed)
            .GroupBy(step => (step.Kind, step.Name))
            .OrderBy(timer => timer.Key.Kind);
        foreach (var timer in timers)
        {
            var (kind, name) = timer.Key;
            var medianMs = timer.Select(step => step.Ms).Median();
            yield return Time($"timer.{name}", $"Timer {name}", medianMs, needsSameProbe: kind == EventKind.ProbePart);
        }
    }

    /// <returns>Null when nothing was measured. The median of no values is NaN.</returns>
    private static Reading? Time(string metric, string label, double? ms, bool needsSameProbe = false)
    {
        if (ms is not { } value || !double.IsFinite(value))
            return null;

        var figure = new Figure(metric, label, "ms", Direction.Lower) { NeedsSameProbe = needsSameProbe };
        return new Reading(figure, value);
    }
}
