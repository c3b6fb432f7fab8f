using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Control.Storage;

/// <summary>Gathers monitors' user and application counters into samples, with sessions in place of names.</summary>
internal sealed class MonitoredUsage
{
    private readonly List<SampleBuilder> _samples = [];
    private readonly Dictionary<string, SampleBuilder> _latestOfMachine = [];

    public static bool Takes(string? metric) =>
        metric
            is Metrics.UsageInterval
                or Metrics.UserCpu
                or Metrics.UserMemory
                or Metrics.ApplicationUsers
                or Metrics.ApplicationCpu
                or Metrics.ApplicationMemory;

    /// <summary>
    /// Takes a monitor's counters in the order that it sent them. Their times cannot group them: a large sample comes
    /// in several requests, and the clock's offset may be corrected between two.
    /// </summary>
    public void Add(string machine, AgentEvent counter)
    {
        if (counter.Name == Metrics.UsageInterval)
            BeginSample(machine, counter);
        else if (counter.Detail is { } subject && _latestOfMachine.TryGetValue(machine, out var sample))
            sample.Add(counter.Name, subject, counter.Value);
    }

    /// <summary>A user who is none of the sessions is left out.</summary>
    public IReadOnlyList<UsageSample> SamplesOf(IEnumerable<Session> sessions)
    {
        var byUser = sessions.ToLookup(session => Names.BareUser(session.User));
        return _samples.ConvertAll(sample => sample.Build(byUser));
    }

    private void BeginSample(string machine, AgentEvent interval)
    {
        _latestOfMachine.Remove(machine);
        var isKnownKind = Enum.TryParse<MemoryKind>(interval.Detail, out var kind) && Enum.IsDefined(kind);
        if (!isKnownKind || interval.Value <= 0)
            return;
        var sample = new SampleBuilder(new UsageSample(machine, interval.AtMs - interval.Value, interval.AtMs, kind));
        _samples.Add(sample);
        _latestOfMachine[machine] = sample;
    }

    private sealed class SampleBuilder(UsageSample sample)
    {
        private readonly List<(string User, double CpuPercent, double? MemoryMb)> _users = [];
        private readonly List<ApplicationUsage> _applications = [];

        public void Add(string? metric, string subject, double value)
        {
            var isLatestUser = _users.Count > 0 && _users[^1].User == subject;
            var isLatestApplication = _applications.Count > 0 && _applications[^1].Name == subject;
            switch (metric)
            {
                case Metrics.UserCpu:
                    _users.Add((subject, value, null));
                    break;
                case Metrics.UserMemory when isLatestUser:
                    _users[^1] = _users[^1] with { MemoryMb = value };
                    break;
                case Metrics.ApplicationUsers when value >= 1:
                    _applications.Add(new ApplicationUsage(subject, (int)value, CpuPercent: null, MemoryMb: null));
                    break;
                case Metrics.ApplicationCpu when isLatestApplication:
                    _applications[^1] = _applications[^1] with { CpuPercent = value };
                    break;
                case Metrics.ApplicationMemory when isLatestApplication:
                    _applications[^1] = _applications[^1] with { MemoryMb = value };
                    break;
            }
        }

        public UsageSample Build(ILookup<string, Session> byUser)
        {
            var sessions = new List<SessionUsage>();
            foreach (var (user, cpuPercent, memoryMb) in _users)
            {
                var open = byUser[Names.BareUser(user)].Where(IsOpenHere).ToList();
                // The monitor sums by name, so two sessions of one user on one host cannot be told apart.
                if (open is [var session])
                    sessions.Add(new SessionUsage(session.Number, cpuPercent, memoryMb));
            }
            return sample with { TestUsers = _users.Count, Sessions = sessions, Applications = _applications };
        }

        private bool IsOpenHere(Session session) =>
            session.StartedMs <= sample.AtMs
            && sample.AtMs < (session.EndedMs ?? double.PositiveInfinity)
            && session.Host is { } host
            && (host == sample.Machine || Names.SameMachine(host, sample.Machine));
    }
}
