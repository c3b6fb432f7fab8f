using System.Net;
using System.Text.Json;
using Harness.Control.Ingest;
using Harness.Control.Scenarios;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Control.ThisMachine;

/// <summary>Runs a workload once on this machine, for whoever is writing it.</summary>
public static class WorkloadTrial
{
    /// <param name="before">Gets each step's name, and may hold it up.</param>
    public static async Task<IReadOnlyList<AgentEvent>> RunAsync(
        string path,
        Action<string> before,
        Action<AgentEvent> after,
        CancellationToken cancel
    )
    {
        var workload = ScenarioFile.LoadWorkload(path);
        WorkloadMix.Require([workload], runsHere: true);
        using var identity = ControllerIdentity.LoadOrCreate(null);
        await using var server = await IngestServer.StartAsync(new IPEndPoint(IPAddress.Loopback, 0), identity);
        var work = new SessionWork(
            workload,
            new Probe { Desktop = false },
            null,
            1,
            TimeSpan.FromMinutes(1),
            identity.IntranetAt($"https://127.0.0.1:{server.Port}")
        );
        void Heard(AgentEvent happened, Action goOn)
        {
            if (happened.Kind != EventKind.Progress)
            {
                after(happened);
                return;
            }
            before(happened.Name!);
            goOn();
        }

        return (
            await Errand.RunAsync("try", JsonSerializer.Serialize(work, Wire.Default.SessionWork), Heard, cancel)
        ).FindAll(happened => happened.Kind != EventKind.Progress);
    }
}
