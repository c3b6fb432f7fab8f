using System.Diagnostics;
using System.Net.Http.Json;
using System.Text.Json;
using Harness.Protocol.Messages;

namespace Harness.Swarm;

/// <summary>
/// Speaks the agent's protocol and does no work. One batch in a hundred is sent twice, as when its receipt is lost.
/// </summary>
internal sealed class SimulatedAgent : IDisposable
{
    private const int BeatsPerProbe = 24;
    private const int Hosts = 40;

    private static readonly string[] ProbeParts = ["start", "open", "compress-fast", "compress-high", "compute"];

    private readonly string _id = $"{Guid.NewGuid():N}";
    private readonly Stopwatch _clock = Stopwatch.StartNew();
    private readonly HttpClient _http;
    private readonly int _session;
    private readonly Tally _tally;
    private long _nextEvent;

    private SimulatedAgent(string settingsFile, int session, Tally tally)
    {
        var settings = JsonSerializer.Deserialize(File.ReadAllText(settingsFile), Wire.Default.AgentSettings)!;
        _http = settings.CreateClient(TimeSpan.FromMinutes(1));
        _session = session;
        _tally = tally;
    }

    private double NowMs => _clock.Elapsed.TotalMilliseconds;

    /// <summary>Checks in, and sends events until the controller has it log off.</summary>
    public static async Task RunAsync(string settingsFile, string user, int session, Tally tally)
    {
        using var agent = new SimulatedAgent(settingsFile, session, tally);
        var assignment = await agent.CheckInAsync(user);
        await agent.WorkAsync(assignment.Heartbeat);
    }

    public void Dispose() => _http.Dispose();

    private async Task<Assignment> CheckInAsync(string user)
    {
        var hello = new CheckIn(_id, AgentRole.Session, user, $"host{_session % Hosts}", 0, DateTimeOffset.UtcNow);
        using var welcome = await _http.PostAsJsonAsync(Wire.CheckInRoute, hello, Wire.Default.CheckIn);
        return (await welcome.Content.ReadFromJsonAsync(Wire.Default.Assignment))!;
    }

    private async Task WorkAsync(TimeSpan heartbeat)
    {
        using var beats = new PeriodicTimer(heartbeat);
        var mustLogOff = false;
        for (var beat = 0; !mustLogOff; beat++)
        {
            var events = EventsOf(beat);
            if ((beat + _session) % 100 == 1)
                await SendAsync(events, isResend: true);
            var receipt = await SendAsync(events);
            _nextEvent = receipt.Next;
            mustLogOff = receipt.LogOff;
            await beats.WaitForNextTickAsync();
        }
        await SendAsync([new(EventKind.LoggedOff, NowMs)]);
    }

    private List<AgentEvent> EventsOf(int beat)
    {
        if (beat == 0)
            return [new(EventKind.Ready, NowMs)];

        // A value of its own in each beat lets the benchmark count lost and doubled events.
        var ms = 700 + (beat / 1000.0);
        var startMs = NowMs - ms;
        if ((beat + _session) % BeatsPerProbe != 0)
            return [new(EventKind.Timer, startMs, "open-report", ms)];
        var parts = ProbeParts.Select(part => new AgentEvent(
            EventKind.ProbePart,
            startMs,
            part,
            ms / ProbeParts.Length
        ));
        return [.. parts, new(EventKind.Response, startMs, Value: ms)];
    }

    private async Task<Receipt> SendAsync(List<AgentEvent> events, bool isResend = false)
    {
        var startMs = NowMs;
        var batch = new EventBatch(_id, startMs, _nextEvent, events);
        using var reply = await _http.PostAsJsonAsync(Wire.EventsRoute, batch, Wire.Default.EventBatch);
        _tally.Add(events.Count, isResend, NowMs - startMs);
        reply.EnsureSuccessStatusCode();
        return (await reply.Content.ReadFromJsonAsync(Wire.Default.Receipt))!;
    }
}
