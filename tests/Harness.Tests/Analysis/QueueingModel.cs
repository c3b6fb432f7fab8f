using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using MathNet.Numerics.Distributions;

namespace Harness.Tests.Analysis;

/// <summary>
/// A simulated host: processor sharing on 8 cores. Users arrive evenly, cost 8 CPU-seconds to log on, and then alternate
/// 5 to 15 s of thinking with an action of 0.8 s on average. The host's speed wanders by 4%, and 2% of probes stall.
/// </summary>
internal sealed record QueueingModel
{
    private const int Cores = 8;
    private const double RampS = 2880;
    private const double TickS = 5;

    public int Users { get; init; } = 150;

    public double ProbeShare { get; init; } = 1 / 6.0;

    /// <summary>The standard deviation of a speed that stays the same for a whole run.</summary>
    public double BootSpread { get; init; }

    /// <summary>The standard deviation of the speed's wander.</summary>
    public double Wander { get; init; } = 0.04;

    /// <summary>How long the wander takes to forget where it was.</summary>
    public double WanderS { get; init; } = 120;

    /// <summary>The chance, at each action and for a number of users logged on, that the session freezes for good.</summary>
    public Func<int, double> Freezes { get; init; } = _ => 0;

    /// <summary>Likewise, that the action fails at once and so does no work.</summary>
    public Func<int, double> Fails { get; init; } = _ => 0;

    public Run Ramp(int seed)
    {
        var random = new Random(seed);
        var boot = BootSpread > 0 ? Normal.Sample(random, 0, BootSpread) : 0;
        var thinking = new PriorityQueue<int, double>();
        var working = new PriorityQueue<(int User, double Since), double>();
        var progress = Enumerable.Range(0, Users).Select(_ => new List<double>()).ToArray();
        var responses = new List<Response>();
        var steps = new List<StepTiming>();
        var launched = new HashSet<int>();
        for (var user = 0; user < Users; user++)
            thinking.Enqueue(user, user * RampS / Users);

        // Every job advances at the same rate, so one running total of service tells when each is done.
        double now = 0;
        double served = 0;
        double nextTick = 0;
        double wander = Normal.Sample(random, 0, Wander);
        double memory = Math.Exp(-TickS / WanderS);
        while (now < RampS)
        {
            var rate = Math.Exp(boot + wander) * Math.Min(1, (double)Cores / Math.Max(1, working.Count));
            var doneAt = working.TryPeek(out _, out var needs) ? now + ((needs - served) / rate) : double.MaxValue;
            var wakeAt = thinking.TryPeek(out _, out var wakes) ? wakes : double.MaxValue;
            var next = Math.Min(nextTick, Math.Min(doneAt, wakeAt));
            served += rate * (next - now);
            now = next;
            if (next == nextTick)
            {
                wander = (memory * wander) + Normal.Sample(random, 0, Wander * Math.Sqrt(1 - (memory * memory)));
                nextTick = now + TickS;
            }
            else if (next == doneAt)
            {
                Finish(working.Dequeue());
            }
            else
            {
                Start(thinking.Dequeue());
            }
        }

        return new Run
        {
            Name = "model",
            Simulated = true,
            Timeline = new Timeline
            {
                RampMs = 0,
                EndMs = 1000 * RampS,
                End = RunEnd.Completed,
            },
            Responses = responses,
            Steps = steps,
            Sessions =
            [
                .. progress.Select(
                    (times, user) =>
                        new Session(
                            user,
                            $"user{user}",
                            "model",
                            1000 * user * RampS / Users,
                            1000 * user * RampS / Users
                        )
                        {
                            ReadyMs = times.Count > 0 ? times[0] : null,
                            ProgressMs = times,
                        }
                ),
            ],
        };

        void Start(int user)
        {
            if (launched.Add(user))
            {
                working.Enqueue((user, now), served + 8);
            }
            else if (random.NextDouble() < Fails(launched.Count))
            {
                steps.Add(
                    new StepTiming(1000 * now, user, EventKind.Step, "action", 0, Outcome.Failed, "out of memory")
                );
                Think(user);
            }
            else if (random.NextDouble() >= Freezes(launched.Count))
            {
                working.Enqueue((user, now), served + LogNormal.Sample(random, Math.Log(0.8) - 0.02, 0.2));
            }
        }

        void Finish((int User, double Since) job)
        {
            if (progress[job.User].Count > 0)
            {
                steps.Add(
                    new StepTiming(1000 * job.Since, job.User, EventKind.Step, "action", 1000 * (now - job.Since))
                );
                var stall = random.NextDouble() < 0.02 ? 2 + (8 * random.NextDouble()) : 0;
                if (random.NextDouble() < ProbeShare)
                    responses.Add(new Response(1000 * job.Since, job.User, 1000 * (now - job.Since + stall)));
            }
            Think(job.User);
        }

        void Think(int user)
        {
            progress[user].Add(1000 * now);
            thinking.Enqueue(user, now + 5 + (10 * random.NextDouble()));
        }
    }
}
