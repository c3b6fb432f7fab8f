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

    public static Run Record(PlannedRun planned, TimeProvider time, CancellationToken cancel)
    {
        var scenario = planned.Scenario;
        RunWriter.RequireUnused(planned.Folder);
        // With one seed for all, the runs of an experiment would agree exactly.
        var plan = new ModelPlan(
            scenario.Model!,
            scenario.Vsphere?.Scheduler ?? Scheduler.Default,
            scenario.Ramp,
            scenario.Probe,
            scenario.Baseline,
            scenario.Timeouts.SessionStart,
            scenario.Setup(),
            unchecked((scenario.Seed * 1_000_003) + (planned.Attempt * 7919))
        );
        var run = new ModelRun(
            plan,
            time.GetUtcNow(),
            soFar => StopRules.IsPastSaturation(RunAnalysis.Estimate(soFar)),
            cancel
        ).Simulate();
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

    private static void Store(Run run, RunWriter store)
    {
        var responses = run.Responses.ToLookup(response => response.Session);
        var steps = run.Steps.ToLookup(step => step.Session);
        var machines = store.Machines;
        foreach (var session in run.Sessions)
        {
            store.Save(session);
            store.SaveAgent(session.Number, AgentRole.Session, session.Number, session.Host!, 0);
            store.Append(
                session.Number,
                0,
                [
                    .. session.ProgressMs.Select(ms => new AgentEvent(EventKind.Progress, ms)),
                    .. session.Pauses.SelectMany(EventsOf),
                    .. steps[session.Number].Select(step => new AgentEvent(step.Kind, step.AtMs, step.Name, step.Ms)),
                    .. responses[session.Number]
                        .Select(response => new AgentEvent(
                            response.Phase switch
                            {
                                Phase.WarmUp => EventKind.WarmUpResponse,
                                Phase.Baseline => EventKind.BaselineResponse,
                                _ => EventKind.Response,
                            },
                            response.AtMs,
                            Value: response.Ms,
                            Outcome: response.Outcome
                        )),
                ]
            );
        }
        foreach (var machine in run.Machines)
            machines.Add(machine.Name, machine.Role, machine.Facts.Select(fact => (fact.Key, fact.Value)));
        machines.Add(run.Samples);
        store.Save(run.Imports.Imports[0]);
        store.Save(run.Timeline!);
    }
}
