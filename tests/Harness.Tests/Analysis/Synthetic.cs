using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Tests.Analysis;

/// <summary>A synthetic run without noise: a session every 10 s, ready 2 s later, and a probe and a step every second.</summary>
internal static class Synthetic
{
    public const double GapMs = 10_000;

    /// <param name="knee">Responses take 500 ms up to this load, and 3 s above it.</param>
    public static Run Ramp(int sessions = 50, int knee = 40, double scale = 1)
    {
        var end = (sessions * GapMs) + 200_000;
        var seconds = Enumerable.Range(3, (int)(end / 1000) - 3).Select(second => 1000.0 * second).ToList();
        int Load(double ms) => Math.Min(sessions, 1 + (int)((ms - 2000) / GapMs));
        return new Run
        {
            Name = "synthetic",
            Started = new DateTimeOffset(2026, 3, 31, 14, 0, 0, TimeSpan.Zero),
            Timeline = new Timeline
            {
                RampMs = 0,
                DrainMs = end,
                EndMs = end + 1000,
                End = RunEnd.Completed,
            },
            Sessions =
            [
                .. Enumerable
                    .Range(0, sessions)
                    .Select(i => new Session(i + 1, $"user{i + 1}", "launcher", i * GapMs, i * GapMs)
                    {
                        Host = "host",
                        ConnectedMs = (i * GapMs) + 500,
                        StartedMs = (i * GapMs) + 1700,
                        ReadyMs = (i * GapMs) + 2000,
                        EndedMs = end + 500,
                        End = SessionEnd.LoggedOff,
                        ProgressMs = [.. seconds.Where(ms => ms > (i * GapMs) + 2000)],
                    }),
            ],
            Responses = [.. seconds.Select(ms => new Response(ms, 1, scale * (Load(ms) > knee ? 3000 : 500)))],
            Steps = [.. seconds.Select(ms => new StepTiming(ms, 1, EventKind.Timer, "save", scale * 100))],
            Samples =
            [
                .. seconds.Select(ms => new Sample(
                    ms,
                    "host",
                    MachineRole.SessionHost,
                    Metrics.Cpu,
                    Math.Min(100, 90.0 * Load(ms) / knee)
                )),
            ],
            Machines =
            [
                new Machine(
                    "host",
                    MachineRole.SessionHost,
                    0,
                    new Dictionary<string, string> { [Facts.Cpus] = "4", [Facts.MemoryMb] = "16000" }
                ),
            ],
        };
    }

    public static Run With(this Run run, Func<int, bool> numbers, Func<Session, Session> change) =>
        run with
        {
            Sessions = [.. run.Sessions.Select(session => numbers(session.Number) ? change(session) : session)],
        };

    public static Session FrozenAt(this Session session, double ms) =>
        session with
        {
            ProgressMs = [.. session.ProgressMs.Where(at => at <= ms)],
            End = SessionEnd.Abandoned,
        };

    public static Session Failed(this Session session, SessionEnd end) =>
        session with
        {
            StartedMs = null,
            ReadyMs = null,
            ProgressMs = [],
            End = end,
            Detail = "it failed",
        };
}
