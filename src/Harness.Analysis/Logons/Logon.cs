using System.Text.Json.Serialization;

namespace Harness.Analysis.Logons;

/// <summary>One logon with its phases. A phase that was not recorded is not among them.</summary>
public sealed record Logon(
    string User,
    string? Host,
    int? Session,
    DateTimeOffset? Started,
    double TotalMs,
    IReadOnlyList<LogonPhase> Phases
)
{
    /// <summary>
    /// Tells it from other logons with its user, host and session id, when snapshots show it more than once.
    /// </summary>
    public string? Identity { get; init; }

    /// <summary>A phase that it waited for never ended, so <see cref="TotalMs"/> is a lower bound.</summary>
    public bool Unfinished { get; init; }

    /// <summary>
    /// Lays phases that know their start on one line. Where they overlap, the time goes to the one that started last.
    /// </summary>
    public Logon WithPhases(IEnumerable<LogonPhase> recorded)
    {
        var phases = recorded.OrderBy(phase => phase.StartMs).ThenByDescending(phase => phase.Ms).ToList();
        var edges = phases
            .SelectMany(phase => new[] { phase.StartMs!.Value, phase.StartMs.Value + phase.Ms })
            .Append(0)
            .Append(TotalMs)
            .Select(ms => Math.Clamp(ms, 0, TotalMs))
            .Distinct()
            .Order()
            .ToList();

        int OwnerAt(double ms) =>
            phases.FindLastIndex(phase => !phase.Background && phase.StartMs < ms && ms < phase.StartMs + phase.Ms);

        // Between two neighbouring edges, all the time goes to one phase, or to none.
        const int NoPhase = -1;
        var owned = edges
            .Zip(edges.Skip(1), (from, to) => (Middle: (from + to) / 2, Ms: to - from))
            .ToLookup(stretch => OwnerAt(stretch.Middle), stretch => stretch.Ms);

        var withOwnTime = phases.Select((phase, i) => phase with { OwnMs = owned[i].Sum() });
        var unattributed = new LogonPhase(PhaseNames.Unattributed, Math.Round(owned[NoPhase].Sum(), 2))
        {
            Unfinished = Unfinished,
        };
        return this with { Phases = [.. withOwnTime, unattributed] };
    }
}

public sealed record LogonPhase(string Name, double Ms)
{
    /// <summary>From the start of the logon. Absent when only the duration is known.</summary>
    public double? StartMs { get; init; }

    /// <summary>Without the time of phases inside it. These add up to the logon.</summary>
    public double OwnMs { get; init; } = Ms;

    /// <summary>The logon did not wait for it.</summary>
    public bool Background { get; init; }

    public bool Failed { get; init; }

    /// <summary>Its end was not recorded, so <see cref="Ms"/> runs to its last event, and is a lower bound.</summary>
    public bool Unfinished { get; init; }

    public IReadOnlyList<LogonPart> Parts { get; init; } = [];

    internal LogonPhase Later(double ms) =>
        this with
        {
            StartMs = StartMs + ms,
            Parts = [.. Parts.Select(part => part with { StartMs = part.StartMs + ms })],
        };
}

/// <summary>A Group Policy extension, or a task of the shell.</summary>
public sealed record LogonPart(string Name, double Ms)
{
    public double? StartMs { get; init; }

    /// <summary>It went on in the background, and only the time until then is known.</summary>
    public bool Background { get; init; }

    public bool Failed { get; init; }

    /// <summary>Where it ran, to find its work in a trace.</summary>
    [JsonIgnore]
    public (long? Process, long? Thread) Worker { get; init; }
}
