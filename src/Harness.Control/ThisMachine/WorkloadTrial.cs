using System.Net;
using System.Text.Json;
using Harness.Control.Ingest;
using Harness.Control.Inputs;
using Harness.Control.Scenarios;
using Harness.Logging;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Control.ThisMachine;

/// <summary>Runs a workload once on this machine, for whoever is writing it.</summary>
public static class WorkloadTrial
{
    public static Task<IReadOnlyList<AgentEvent>> RunAsync(
        string path,
        Action<string> before,
        Action<AgentEvent> after,
        CancellationToken cancel
    ) => RunAsync(path, before, after, warn: _ => { }, cancel);

    /// <param name="before">Gets each step's name, and may hold it up.</param>
    public static async Task<IReadOnlyList<AgentEvent>> RunAsync(
        string path,
        Action<string> before,
        Action<AgentEvent> after,
        Action<string> warn,
        CancellationToken cancel
    )
    {
        var workload = ScenarioFile.LoadWorkload(path);
        WorkloadMix.Require([workload], runsHere: true);
        var inputs = new InputAllocator([workload]);
        if (PlaceholderRules.Warning([workload]) is { } warning)
            warn(WarningLine.Of(warning));

        using var identity = MayUseIntranet(workload) ? ControllerIdentity.LoadOrCreate(null) : null;
        await using var server = identity is null
            ? null
            : await IngestServer.StartAsync(new IPEndPoint(IPAddress.Loopback, 0), identity);

        var intranet = identity?.IntranetAt($"https://127.0.0.1:{server?.Port}");
        var work = new SessionWork(
            workload,
            new Probe { Desktop = false },
            Baseline: null,
            Seed: 1,
            TimeSpan.FromMinutes(1),
            intranet
        )
        {
            Inputs = inputs.For(session: 1),
        };

        var steps = new List<AgentEvent>();
        void Heard(AgentEvent happened, Action goOn)
        {
            if (happened.Kind == EventKind.Progress)
            {
                before(happened.Name!);
                goOn();
                return;
            }

            if (happened.Kind == EventKind.Fact)
            {
                warn($"not tried, after that failure: {happened.Detail}");
                return;
            }

            var detail = happened.Detail is null ? null : Secrets.Hide(happened.Detail);
            var step = happened with { Detail = detail };
            steps.Add(step);
            after(step);
        }

        var order = JsonSerializer.Serialize(work, Wire.Default.SessionWork);
        await Errand.RunAsync("try", order, Heard, cancel, InputAllocator.SecretVariables(workload));
        return steps;
    }

    private static bool MayUseIntranet(Workload workload) =>
        workload.AllSteps().Any(step => step.Browser is not null || step.Script is not null)
        || PlaceholderUse.In(workload).Any(use => use.Name is "intranet" or "intranet_key");
}
