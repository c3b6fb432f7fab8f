using System.Text;
using Harness.Analysis;
using Harness.Analysis.Live;

namespace Harness.Reporting.Live;

/// <summary>Times are seconds and shares are fractions. What is not known is left out, and is never zero.</summary>
internal sealed class PrometheusText(LiveStatus status)
{
    private const string Prefix = "vdi_harness_";

    private readonly StringBuilder _text = new();

    public string Write()
    {
        Gauge("info", "The scenario that is being run.", new Sample(1, ("name", status.Name)));
        var states = Enum.GetValues<LiveState>()
            .Select(state => new Sample(state == status.State ? 1 : 0, ("state", Say.Word(state))));
        Gauge("state", "1 for the state that the command is in.", [.. states]);
        Gauge("status_age_seconds", "Since the status last changed.", new Sample(status.AgeMs / 1000));
        if (status.Run is { } run)
            Write(run);
        if (status.Experiment is { } experiment)
            Write(experiment);
        return _text.ToString();
    }

    private void Write(RunNow run)
    {
        var byState = run.Sessions.ToLookup(session => session.State);
        var sessions = Enum.GetValues<SessionState>()
            .Select(state => new Sample(byState[state].Count(), ("state", Say.Word(state))));
        Gauge(
            "run_info",
            "The run that is under way, and its stage.",
            new Sample(1, ("name", run.Name), ("stage", run.Stage))
        );
        Gauge("run_elapsed_seconds", "Since the run began.", new Sample(run.ElapsedMs / 1000));
        Gauge("run_left_seconds", "Until the drain, as planned.", new Sample(run.LeftMs / 1000));
        Gauge("sessions_planned", "Sessions that the ramp will launch.", new Sample(run.Planned));
        Gauge("sessions", "Sessions that were launched, by their state.", [.. sessions]);
        Add("responses_total", "counter", "Responses of this run.", [new Sample(run.Responses)]);
        Add("failed_steps_total", "counter", "Steps of this run that failed.", [new Sample(run.FailedSteps)]);
        Gauge("response_seconds", "The median of the latest responses.", new Sample(run.RecentMs / 1000));
        Gauge("baseline_seconds", "The response of the unloaded host.", new Sample(run.BaselineMs / 1000));
        Gauge("threshold_seconds", "The response that counts as too slow.", new Sample(run.ThresholdMs / 1000));
        var capacity = run.Capacity.Reached ? run.Capacity.Sessions : null;
        Gauge("capacity_sessions", "The capacity so far, once a limit was met.", new Sample(capacity));

        Sample[] Machines(Func<MachineNow, double?> read) =>
            [
                .. run.Machines.Select(each => new Sample(
                    read(each),
                    ("machine", each.Name),
                    ("role", Say.Word(each.Role))
                )),
            ];
        Gauge("machine_up", "0 when the machine's monitor is silent.", Machines(each => each.Stale ? 0 : 1));
        Gauge("machine_cpu_ratio", "The share of its CPU in use.", Machines(each => each.CpuPercent / 100));
        Gauge("machine_memory_ratio", "The share of its memory in use.", Machines(each => each.MemoryPercent / 100));
    }

    private void Write(ExperimentNow experiment)
    {
        Sample Attempts(string result, bool valid) =>
            new(experiment.Attempts.Count(each => each.Valid == valid), ("result", result));
        Gauge("experiment_run", "The place of the run that is under way or next.", new Sample(experiment.Run));
        Gauge("experiment_runs", "Runs that are planned.", new Sample(experiment.Runs));
        Gauge("experiment_attempts", "Attempts that have ended.", Attempts("valid", true), Attempts("failed", false));
    }

    private void Gauge(string name, string help, params Sample[] samples) => Add(name, "gauge", help, samples);

    private void Add(string name, string type, string help, Sample[] samples)
    {
        var known = Array.FindAll(samples, sample => sample.Value is not null);
        if (known.Length == 0)
            return;
        _text.Append($"# HELP {Prefix}{name} {help}\n# TYPE {Prefix}{name} {type}\n");
        foreach (var sample in known)
        {
            var labels = string.Join(',', sample.Labels.Select(label => $"{label.Name}=\"{Escaped(label.Text)}\""));
            var inBraces = labels == "" ? "" : "{" + labels + "}";
            _text.Append($"{Prefix}{name}{inBraces} {sample.Value:0.######}\n");
        }
    }

    private static string Escaped(string text) => text.Replace(@"\", @"\\").Replace("\"", "\\\"").Replace("\n", @"\n");

    private sealed record Sample(double? Value, params (string Name, string Text)[] Labels);
}
