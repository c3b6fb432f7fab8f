using System.Diagnostics;
using System.Net.Http.Json;
using System.Text.Json;
using Harness.Launching;
using Harness.Protocol.Messages;

namespace Harness.Swarm;

/// <summary>Its sessions speak the agent's protocol and do no work. One batch in a hundred is sent twice, as when its receipt is lost.</summary>
internal sealed class SwarmLauncher(LaunchSetup setup, Tally tally) : ILauncher
{
    private const int BeatsPerProbe = 24;

    private static readonly string[] ProbeParts = ["start", "open", "compress-fast", "compress-high", "compute"];

    public Task<Prepared> PrepareAsync(CancellationToken cancel) =>
        Task.FromResult(new Prepared("a simulated swarm", []));

    public void StartMonitor() { }

    public Task<Enquiry?> EnquireAsync(Account account, CancellationToken cancel) => Task.FromResult<Enquiry?>(null);

    public Client Open(SessionOrder order) =>
        new(Task.Run(() => LiveAsync(order)), _ => Task.FromResult<string?>(null));

    public ValueTask DisposeAsync() => default;

    private static List<AgentEvent> EventsOf(int beat, int session, double nowMs)
    {
        var ms = 700 + (beat / 1000.0);
        return beat == 0 ? [new(EventKind.Ready, nowMs)]
            : (beat + session) % BeatsPerProbe != 0 ? [new(EventKind.Timer, nowMs - ms, "open-report", ms)]
            :
            [
                .. ProbeParts.Select(part => new AgentEvent(
                    EventKind.ProbePart,
                    nowMs - ms,
                    part,
                    ms / ProbeParts.Length
                )),
                new(EventKind.Response, nowMs - ms, Value: ms),
            ];
    }

    private async Task<ClientExit> LiveAsync(SessionOrder order)
    {
        using var http = JsonSerializer
            .Deserialize(File.ReadAllText(setup.AgentSettings), Wire.Default.AgentSettings)!
            .CreateClient(TimeSpan.FromMinutes(1));
        var (agent, clock, next) = ($"{Guid.NewGuid():N}", Stopwatch.StartNew(), 0L);
        async Task<Receipt> SendAsync(List<AgentEvent> events, bool isResend = false)
        {
            var start = clock.Elapsed.TotalMilliseconds;
            using var reply = await http.PostAsJsonAsync(
                Wire.EventsRoute,
                new EventBatch(agent, start, next, events),
                Wire.Default.EventBatch
            );
            tally.Add(events.Count, isResend, clock.Elapsed.TotalMilliseconds - start);
            return (await reply.EnsureSuccessStatusCode().Content.ReadFromJsonAsync(Wire.Default.Receipt))!;
        }

        var hello = new CheckIn(
            agent,
            AgentRole.Session,
            order.Account.User,
            $"host{order.Number % 40}",
            0,
            DateTimeOffset.UtcNow
        );
        using var welcome = await http.PostAsJsonAsync(Wire.CheckInRoute, hello, Wire.Default.CheckIn);
        using var beats = new PeriodicTimer(
            (await welcome.Content.ReadFromJsonAsync(Wire.Default.Assignment))!.Heartbeat
        );
        for (var (beat, logOff) = (0, false); !logOff; beat++)
        {
            var events = EventsOf(beat, order.Number, clock.Elapsed.TotalMilliseconds);
            if ((beat + order.Number) % 100 == 1)
                await SendAsync(events, isResend: true);
            (next, logOff, _) = await SendAsync(events);
            await beats.WaitForNextTickAsync();
        }
        await SendAsync([new(EventKind.LoggedOff, clock.Elapsed.TotalMilliseconds)]);
        return new(SessionEnd.Refused, "it logged off");
    }
}
