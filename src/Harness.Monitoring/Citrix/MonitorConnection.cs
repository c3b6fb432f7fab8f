using System.Text.Json;
using Harness.Analysis.Logons;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Citrix;

/// <summary>One connection in Citrix Monitor, as a logon or with the reason why it is none.</summary>
/// <param name="Key">The same in every reply that has it.</param>
internal sealed record MonitorConnection(string Key, DateTimeOffset? Started)
{
    private static readonly (string Prefix, string Phase)[] DatedPhases =
    [
        ("VMStart", PhaseNames.VmStart),
        ("Hdx", PhaseNames.Connection),
        ("ProfileLoad", PhaseNames.UserProfile),
        ("Gpo", PhaseNames.GroupPolicy),
        ("LogOnScripts", PhaseNames.Scripts),
        ("Interactive", PhaseNames.Shell),
    ];

    private static readonly (string Field, string Phase)[] TimedPhases =
    [
        ("BrokeringDuration", PhaseNames.Broker),
        ("AuthenticationDuration", PhaseNames.Authentication),
    ];

    public Logon? Logon { get; private init; }

    /// <summary>Words that follow a count, as in "3 reconnected".</summary>
    public string? WhyLeftOut { get; private init; }

    /// <summary>It is of a kind that Monitor does not time.</summary>
    public bool IsNeverTimed { get; private init; }

    public int BadPhases { get; private init; }

    /// <param name="row">A session or a connection.</param>
    public static IEnumerable<MonitorConnection> AllIn(JsonElement row)
    {
        var connections = row.Field("Connections").Items();
        if (connections.Count > 0)
            return connections.Select(connection => Of(connection, row));
        if (row.Field("CurrentConnection").IsObject())
            return [Of(row.Field("CurrentConnection"), row)];
        return [Of(row, row.Field("Session"))];
    }

    private static MonitorConnection Of(JsonElement row, JsonElement session)
    {
        var started = row.Timestamp("LogOnStartDate");
        var sessionKey = row.Text("SessionKey") ?? session.Text("SessionKey");
        var isReconnect = row.Field("IsReconnect").ValueKind == JsonValueKind.True;
        var isKnown = sessionKey is not null && started is not null;
        var key = isKnown ? $"{sessionKey} {started:O} {isReconnect}" : row.GetRawText();
        var connection = new MonitorConnection(key, started);
        if (isReconnect)
            return connection with { WhyLeftOut = "reconnected", IsNeverTimed = true };
        if (row.Text("Protocol") is not null && !row.TextIs("Protocol", "HDX"))
            return connection with { WhyLeftOut = "did not use HDX", IsNeverTimed = true };
        if (started is not { } start)
            return connection with { WhyLeftOut = "had no LogOnStartDate" };
        if (row.Timestamp("LogOnEndDate") is not { } end)
            return connection with { WhyLeftOut = "never ended their logon" };
        if (end <= start)
            return connection with { WhyLeftOut = "ended before they began" };

        var user = session.Field("User").Text("UserName") ?? "unnamed";
        var host = session.Field("Machine").Text("Name") ?? session.Field("Machine").Text("DnsName");
        var logon = new Logon(user, host, Session: null, start, (end - start).TotalMilliseconds, [])
        {
            Identity = isKnown ? key : $"{start:O} {end:O}",
        };
        var begun = DatedPhases.Where(each => row.Text($"{each.Prefix}StartDate") is not null).ToList();
        var phases = begun.Select(each => PhaseOf(row, each.Prefix, each.Phase, start)).OfType<LogonPhase>().ToList();
        return connection with { Logon = WithPhases(logon, phases, row), BadPhases = begun.Count - phases.Count };
    }

    private static LogonPhase? PhaseOf(JsonElement row, string prefix, string name, DateTimeOffset logonStart)
    {
        var start = row.Timestamp($"{prefix}StartDate");
        var length = row.Timestamp($"{prefix}EndDate") - start;
        if (length is null || length < TimeSpan.Zero)
            return null;
        return new LogonPhase(name, length.Value.TotalMilliseconds)
        {
            StartMs = (start!.Value - logonStart).TotalMilliseconds,
        };
    }

    /// <summary>Two phases have only a length. Their own time is taken from what no other phase covers.</summary>
    private static Logon WithPhases(Logon logon, List<LogonPhase> dated, JsonElement row)
    {
        var phases = logon.WithPhases(dated).Phases.ToList();
        var restMs = phases[^1].Ms;
        phases.RemoveAt(phases.Count - 1);
        foreach (var (field, name) in TimedPhases)
        {
            if (row.Amount(field) is not { } ms)
                continue;

            var ownMs = Math.Min(ms, restMs);
            phases.Add(new LogonPhase(name, ms) { OwnMs = ownMs });
            restMs -= ownMs;
        }

        if (phases.Count > 0)
            phases.Add(new LogonPhase(PhaseNames.Unattributed, restMs));
        return logon with { Phases = [.. phases.OrderBy(phase => PhaseNames.Place(phase.Name))] };
    }
}
