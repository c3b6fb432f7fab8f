using Harness.Analysis.Runs;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Tests.Analysis;

/// <summary>A synthetic run that logs its sessions on within ten minutes, and then holds them. Each probes and saves once a minute.</summary>
internal sealed record SyntheticHold(int Sessions, double Hours, TestKind Test = TestKind.Steady)
{
    public const double HoldMs = 11 * MinuteMs;
    public const double MinuteMs = 60_000;
    public const double HourMs = 60 * MinuteMs;

    public Gates Gates { get; init; } = new();

    /// <summary>By the time since the hold began. The baseline is 700 ms, and so the threshold 1,700 ms.</summary>
    public Func<double, double> ResponseMs { get; init; } = _ => 800;

    public Func<double, double> SaveMs { get; init; } = _ => 300;

    public Func<double, bool> SaveFails { get; init; } = _ => false;

    public Func<double, double> MemoryPercent { get; init; } = _ => 60;

    private double EndMs => HoldMs + (Hours * HourMs);

    public Run Make()
    {
        var timeline = new Timeline
        {
            RampMs = MinuteMs,
            HoldMs = HoldMs,
            DrainMs = EndMs,
            EndMs = EndMs + 1000,
            End = RunEnd.Completed,
        };
        var sessions = Enumerable.Range(1, Sessions).Select(LogOn).ToList();
        var rounds = sessions
            .SelectMany(session => Every(MinuteMs, session.ReadyMs!.Value).Select(atMs => (session.Number, AtMs: atMs)))
            .Where(round => round.AtMs >= MinuteMs)
            .OrderBy(round => round.AtMs)
            .ToList();
        var baseline = Enumerable.Range(0, 15).Select(i => new Response(30_000 + (1000 * i), 1, 700, Phase.Baseline));
        return new Run
        {
            Name = "synthetic hold",
            Setup = new RunSetup
            {
                Test = Test,
                Gates = Gates,
                Ramp = new Ramp
                {
                    Sessions = Sessions,
                    Over = TimeSpan.FromMinutes(10),
                    Hold = TimeSpan.FromHours(Hours),
                },
            },
            Timeline = timeline,
            Sessions = sessions,
            Responses =
            [
                .. baseline,
                .. rounds.Select(round => new Response(
                    round.AtMs,
                    round.Number,
                    ResponseMs(round.AtMs - HoldMs),
                    timeline.PhaseAt(round.AtMs)
                )),
            ],
            Steps = [.. rounds.SelectMany(round => Work(round.Number, round.AtMs))],
            Samples =
            [
                .. Every(MinuteMs, 0)
                    .SelectMany(atMs =>
                        new[]
                        {
                            new Sample(
                                atMs,
                                "host",
                                MachineRole.SessionHost,
                                Metrics.Memory,
                                MemoryPercent(atMs - HoldMs)
                            ),
                            new Sample(
                                atMs,
                                "host",
                                MachineRole.SessionHost,
                                Metrics.MemoryAvailable,
                                100 * (100 - MemoryPercent(atMs - HoldMs))
                            ),
                        }
                    ),
            ],
        };
    }

    private Session LogOn(int number)
    {
        var launchedMs = number == 1 ? 0 : MinuteMs + (9 * MinuteMs * (number - 1) / Sessions);
        return new Session(number, $"user{number}", "launcher", launchedMs, launchedMs)
        {
            Host = "host",
            StartedMs = launchedMs + 9000,
            ReadyMs = launchedMs + 10_000,
            EndedMs = EndMs + 500,
            End = SessionEnd.LoggedOff,
            ProgressMs = [.. Every(MinuteMs / 2, launchedMs + 10_000)],
        };
    }

    /// <summary>The save is one step among many, so that its failures alone do not spoil the run.</summary>
    private IEnumerable<StepTiming> Work(int session, double atMs)
    {
        var fails = SaveFails(atMs - HoldMs);
        yield return new StepTiming(
            atMs,
            session,
            EventKind.Timer,
            "save",
            SaveMs(atMs - HoldMs),
            fails ? Outcome.Failed : Outcome.Ok,
            fails ? "the share is full" : null
        );
        for (var other = 0; other < 4; other++)
            yield return new StepTiming(atMs, session, EventKind.Step, "type", 50);
    }

    private IEnumerable<double> Every(double gapMs, double fromMs)
    {
        for (var atMs = fromMs + 1; atMs < EndMs; atMs += gapMs)
            yield return atMs;
    }
}
