using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Analysis.Steering;
using Harness.Control.Storage;
using Harness.Protocol.Messages;
using Harness.Simulation;

namespace Harness.Control.Running;

/// <summary>Makes a run on the model, and stores it as the agents' events of a real one would be.</summary>
internal static class SimulatedRun
{
    public const string Client = "a simulated host";

    /// <summary>Primes that spread the seeds of scenarios and of attempts apart.</summary>
    private const int ScenarioSeedFactor = 1_000_003;
    private const int AttemptSeedFactor = 7919;

    public static Run Record(PlannedRun planned, TimeProvider time, CancellationToken cancel)
    {
        var scenario = planned.Scenario;
        RunWriter.RequireUnused(planned.Folder);

        // With one seed for all, the runs of an experiment would agree exactly.
        var seed = unchecked((scenario.Seed * ScenarioSeedFactor) + (planned.Attempt * AttemptSeedFactor));
        var plan = new ModelPlan(
            scenario.Model!,
            scenario.Vsphere?.Scheduler ?? Scheduler.Default,
            scenario.Ramp,
            scenario.Probe,
            scenario.Baseline,
            scenario.Timeouts.SessionStart,
            scenario.Setup(),
            seed
        );
        static bool IsPastSaturation(Run soFar) => StopRules.IsPastSaturation(RunAnalysis.Estimate(soFar));
        var run = new ModelRun(plan, time.GetUtcNow(), IsPastSaturation, cancel).Simulate();
        using (var store = RunWriter.Create(planned.Folder, scenario, run.Started!.Value, Client, planned.Invocation))
        {
            store.InTransaction(() => Store(run, store));
            foreach (var note in planned.Notes)
                store.Note(note);
            store.ThrowIfFaulted();
        }

        return RunReader.Read(planned.Folder);
    }

    private static IEnumerable<AgentEvent> EventsOf(Pause pause)
    {
        yield return new AgentEvent(EventKind.Paused, pause.FromMs);
        if (pause.ToMs is { } toMs)
            yield return new AgentEvent(EventKind.Resumed, toMs);
    }

    private static AgentEvent EventOf(Response response)
    {
        var kind = response.Phase switch
        {
            Phase.WarmUp => EventKind.WarmUpResponse,
            Phase.Baseline => EventKind.BaselineResponse,
            _ => EventKind.Response,
        };
        return new AgentEvent(kind, response.AtMs, Value: response.Ms, Outcome: response.Outcome);
    }

    private static void Store(Run run, RunWriter store)
    {
        var responses = run.Responses.ToLookup(response => response.Session);
        var steps = run.Steps.ToLookup(step => step.Session);
        var machines = store.Machines;
        foreach (var session in run.Sessions)
        {
            store.Save(session);
            store.SaveAgent(session.Number, AgentRole.Session, session.Number, session.Host!, 0);

            List<AgentEvent> events =
            [
                .. session.ProgressMs.Select(ms => new AgentEvent(EventKind.Progress, ms)),
                .. session.Pauses.SelectMany(EventsOf),
                .. steps[session.Number].Select(step => new AgentEvent(step.Kind, step.AtMs, step.Name, step.Ms)),
                .. responses[session.Number].Select(EventOf),
            ];
            store.Append(session.Number, 0, events);
        }

        foreach (var machine in run.Machines)
            machines.Add(machine.Name, machine.Role, machine.Facts.Select(fact => (fact.Key, fact.Value)));
        machines.Add(run.Samples);
        store.Save(run.Imports.Imports[0]);
        store.Save(run.Timeline!);
    }
}
