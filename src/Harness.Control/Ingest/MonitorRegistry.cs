using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.Ingest;

/// <summary>The session hosts' monitors that report to one handler, and the questions that wait for them.</summary>
internal sealed class MonitorRegistry(Scenario scenario, RunClock clock)
{
    private const int MostSamples = 1000;

    /// <summary>An idle monitor looks for a run this often.</summary>
    private static readonly TimeSpan LookForRunEvery = TimeSpan.FromSeconds(2);

    /// <summary>How long a monitor may take to work out an answer.</summary>
    private static readonly TimeSpan AnswerTime = TimeSpan.FromSeconds(10);
    private static readonly TimeSpan LongestWait = TimeSpan.FromSeconds(30);
    private static readonly TimeSpan Tick = TimeSpan.FromMilliseconds(100);

    private readonly Dictionary<string, Monitor> _byAgent = [];
    private readonly double _openedMs = clock.NowMs;
    private int _questions;

    /// <summary>
    /// Whether any monitor could report. Local sessions have none, and a port that changes with each start is known
    /// only through a shared file.
    /// </summary>
    public bool MayExist =>
        scenario.Target.Connector != ConnectorKind.Local
        && (scenario.Controller.Endpoint(scenario.Target)!.Port != 0 || scenario.Controller.AgentSettings is not null);

    /// <summary>
    /// How long to wait for an answer. A question is sent with a receipt, so it first waits for a heartbeat.
    /// </summary>
    public TimeSpan AnswerLimit => Shorter(2 * scenario.Controller.Heartbeat, LongestWait) + AnswerTime;

    public IReadOnlyList<string> Names
    {
        get
        {
            lock (_byAgent)
                return [.. _byAgent.Values.Select(monitor => monitor.Hello.Machine).Distinct()];
        }
    }

    public void Add(CheckIn hello)
    {
        bool isNew;
        lock (_byAgent)
            isNew = _byAgent.TryAdd(hello.Agent, new Monitor(hello) { HeardMs = clock.NowMs });
        if (isNew)
        {
            Logs.Controller.Info(
                $"The monitor on {hello.Machine} (version {hello.Version ?? Product.FirstVersion}) checked in."
            );
        }
    }

    public bool Knows(string agent)
    {
        lock (_byAgent)
            return _byAgent.ContainsKey(agent);
    }

    /// <returns>The questions that this monitor has not answered yet; null when there are none.</returns>
    public IReadOnlyList<HostQuestion>? Heard(EventBatch batch)
    {
        lock (_byAgent)
        {
            if (!_byAgent.TryGetValue(batch.Agent, out var monitor))
                return null;

            monitor.HeardMs = clock.NowMs;
            foreach (var happened in batch.Events)
                monitor.Note(happened);
            var open = monitor
                .Asked.Values.Where(asked => !asked.Reply.Task.IsCompleted)
                .Select(asked => asked.Question)
                .ToList();
            return open.Count > 0 ? open : null;
        }
    }

    public void Receive(HostAnswer answer)
    {
        var reply = new MonitorReply(answer, clock.NowMs);
        lock (_byAgent)
        {
            var monitor = _byAgent.GetValueOrDefault(answer.Agent);
            var asked = monitor?.Asked.GetValueOrDefault(answer.Question);
            asked?.Reply.TrySetResult(reply);
        }
    }

    /// <summary>Gives monitors the time to find this handler. It returns at once when that time has passed.</summary>
    /// <param name="expected">How many there are, if that is known.</param>
    public async Task GatherAsync(int? expected, CancellationToken cancel)
    {
        expected ??= scenario.Experiment.SessionHosts;

        // A monitor that still serves the previous command learns with its next heartbeat that this one has begun.
        var toFindUs = Longer(LookForRunEvery, scenario.Controller.Heartbeat) + (LookForRunEvery / 2);
        var limit = Shorter(expected is null ? toFindUs : toFindUs + AnswerTime, LongestWait);

        bool IsOver() => Names.Count >= expected || clock.NowMs - _openedMs >= limit.TotalMilliseconds;
        while (MayExist && !IsOver() && !cancel.IsCancellationRequested)
            await Task.Delay(Tick, clock.Time, cancel).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
    }

    /// <summary>
    /// Asks the monitors about these accounts. It waits no longer than <see cref="AnswerLimit"/>, and a cancellation
    /// only cuts that short.
    /// </summary>
    /// <param name="onlyHost">Null to ask them all.</param>
    /// <param name="loadSinceMs">From when on their load is of interest.</param>
    public async Task<IReadOnlyList<MonitoredHost>> AskAsync(
        QuestionKind kind,
        IReadOnlyList<string> accounts,
        string? onlyHost,
        double loadSinceMs,
        CancellationToken cancel
    )
    {
        var question = new HostQuestion(Interlocked.Increment(ref _questions), kind, accounts);
        var asked = new Dictionary<Monitor, Task<MonitorReply>>();
        List<Monitor> monitors;
        lock (_byAgent)
        {
            monitors = Latest(onlyHost);
            foreach (var monitor in monitors.Where(monitor => monitor.CanAnswer))
                asked[monitor] = monitor.Ask(question);
        }

        await clock.WaitAsync(Task.WhenAll(asked.Values), AnswerLimit, cancel);
        lock (_byAgent)
        {
            foreach (var monitor in monitors)
                monitor.Asked.Remove(question.Id);
            return monitors.ConvertAll(monitor =>
                monitor.Describe(loadSinceMs) with
                {
                    Reply = asked.GetValueOrDefault(monitor) is { IsCompleted: true } reply ? reply.Result : null,
                }
            );
        }
    }

    /// <returns>Null when the host has no monitor.</returns>
    public MonitoredHost? Describe(string host, double loadSinceMs)
    {
        lock (_byAgent)
            return Latest(host).FirstOrDefault()?.Describe(loadSinceMs);
    }

    private static TimeSpan Shorter(TimeSpan one, TimeSpan other) => one < other ? one : other;

    private static TimeSpan Longer(TimeSpan one, TimeSpan other) => one > other ? one : other;

    /// <summary>
    /// Each host's latest monitor. One that was restarted checks in again, and its old self never answers.
    /// </summary>
    private List<Monitor> Latest(string? onlyHost) =>
        [
            .. _byAgent
                .Values.Where(monitor => onlyHost is null || monitor.Hello.Machine == onlyHost)
                .OrderByDescending(monitor => monitor.HeardMs)
                .DistinctBy(monitor => monitor.Hello.Machine)
                .OrderBy(monitor => monitor.Hello.Machine, StringComparer.Ordinal),
        ];

    private sealed record OpenQuestion(HostQuestion Question, TaskCompletionSource<MonitorReply> Reply);

    private sealed class Monitor(CheckIn hello)
    {
        private readonly Dictionary<string, string> _facts = [];
        private readonly Queue<(double AtMs, string Metric, double Percent)> _load = [];

        public CheckIn Hello => hello;

        public bool CanAnswer => hello.Has(AgentFeatures.Questions);

        public double HeardMs { get; set; }

        public Dictionary<int, OpenQuestion> Asked { get; } = [];

        public Task<MonitorReply> Ask(HostQuestion question)
        {
            var reply = new TaskCompletionSource<MonitorReply>(TaskCreationOptions.RunContinuationsAsynchronously);
            Asked[question.Id] = new OpenQuestion(question, reply);
            return reply.Task;
        }

        public void Note(AgentEvent happened)
        {
            if (happened is { Kind: EventKind.Fact, Name: Facts.LegalNotice or Facts.PasswordPrompt })
                _facts[happened.Name] = happened.Detail ?? "";
            if (happened is { Kind: EventKind.Counter, Name: Metrics.Cpu or Metrics.Memory, Detail: null })
                _load.Enqueue((HeardMs, happened.Name, happened.Value));
            if (_load.Count > MostSamples)
                _load.Dequeue();
        }

        public MonitoredHost Describe(double sinceMs)
        {
            IEnumerable<double?> Recent(string metric) =>
                _load
                    .Where(sample => sample.AtMs >= sinceMs && sample.Metric == metric)
                    .Select(sample => (double?)sample.Percent);

            return new MonitoredHost(hello.Machine, CanAnswer)
            {
                CanPause = hello.Has(AgentFeatures.Pause),
                CpuPercent = Recent(Metrics.Cpu).Average(),
                MemoryPercent = Recent(Metrics.Memory).Max(),
                HasLegalNotice = _facts.GetValueOrDefault(Facts.LegalNotice) == Facts.On,
                AsksForPassword = _facts.GetValueOrDefault(Facts.PasswordPrompt) == Facts.On,
            };
        }
    }
}
