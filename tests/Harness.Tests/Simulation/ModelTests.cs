using CsCheck;
using Harness.Analysis.Runs;
using Harness.Protocol;
using Harness.Protocol.Workloads;
using Harness.Simulation;

namespace Harness.Tests.Simulation;

public sealed class ModelTests
{
    [Theory]
    [InlineData(1, 4)]
    [InlineData(4, 20)]
    [InlineData(8, 60)]
    [InlineData(8, 100)]
    public void One_VM_without_SMT_agrees_with_the_exact_closed_queue(int cores, int users)
    {
        var model = new ModelSettings
        {
            Cores = cores,
            ThreadsPerCore = 1,
            Vms = 1,
            Vcpus = cores,
        };
        var ramp = new Ramp
        {
            Sessions = users,
            Over = TimeSpan.FromMinutes(10),
            Hold = TimeSpan.FromHours(1500.0 / users),
            StopEarly = false,
        };
        var run = Simulate(model, ramp, new Probe { Scale = 0.01, Every = TimeSpan.FromHours(1) });

        // The product form of a finite source and c servers, which holds for processor sharing whatever the distributions.
        var weights = new List<double> { 1 };
        for (var busy = 1; busy <= users; busy++)
            weights.Add(weights[^1] * (users - busy + 1) * (model.Work / model.Think) / Math.Min(busy, cores));
        var perMs =
            weights.Select((weight, busy) => weight * Math.Min(busy, cores)).Sum()
            / weights.Sum()
            / model.Work.TotalMilliseconds;
        var steps = run.Steps.Where(step => run.Timeline!.PhaseAt(step.AtMs) == Phase.Hold).ToList();

        Assert.InRange(steps.Average(step => step.Ms) / ((users / perMs) - model.Think.TotalMilliseconds), 0.98, 1.02);
        Assert.InRange(steps.Count / ramp.Hold.TotalMilliseconds / perMs, 0.98, 1.02);
    }

    [Fact]
    public void No_scheduler_gets_more_from_the_cores_than_a_freer_one() =>
        Gen.Select(Gen.Int[1, 64], Gen.Int[0, 8].Array[1, 20])
            .Check(host =>
            {
                var model = new ModelSettings { Cores = host.Item1 };
                var runnable = host.Item2.Sum();
                var pairs = host.Item2.Sum(vcpus => vcpus / 2);
                double Work(Scheduler scheduler) => Math.Round(Placement.Of(model, scheduler, runnable, pairs).Work, 9);

                Assert.Equal(Math.Min(runnable, model.Cores), Work(Scheduler.Scav1));
                Assert.InRange(Work(Scheduler.Scav2), Work(Scheduler.Scav1), Work(Scheduler.Default));
                Assert.InRange(Work(Scheduler.Default), 0, Math.Min(runnable, model.Cores * model.SmtYield) + 1e-6);
            });

    [Fact]
    public void Without_hyper_threading_the_schedulers_are_the_same_and_a_seed_repeats()
    {
        var model = new ModelSettings
        {
            Cores = 4,
            ThreadsPerCore = 1,
            Vms = 2,
            Vcpus = 4,
        };
        var ramp = new Ramp { Sessions = 30, Over = TimeSpan.FromMinutes(10) };

        var expected = Simulate(model, ramp, new()).Responses;

        Assert.NotEmpty(expected);
        Assert.All(Enum.GetValues<Scheduler>(), scheduler =>
            Assert.Equal(expected, Simulate(model, ramp, new(), scheduler).Responses)
        );
    }

    private static Run Simulate(ModelSettings model, Ramp ramp, Probe probe, Scheduler scheduler = Scheduler.Default) =>
        new ModelRun(
            new(
                model,
                scheduler,
                ramp,
                probe,
                new(),
                TimeSpan.FromMinutes(10),
                new() { Limits = new() { SilentAfter = TimeSpan.FromDays(1) } },
                Seed: 1
            ),
            DateTimeOffset.UnixEpoch,
            _ => false,
            default
        ).Simulate();
}
