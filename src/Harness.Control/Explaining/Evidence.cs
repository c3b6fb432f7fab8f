using Harness.Control.Ingest;

namespace Harness.Control.Explaining;

/// <summary>What is known when a session has failed.</summary>
/// <param name="Hosts">The hosts whose monitors were asked.</param>
internal sealed record Evidence(double LaunchedMs, IReadOnlyList<MonitoredHost> Hosts)
{
    /// <summary>The hosts from which a session's agent has checked in during this run.</summary>
    public IReadOnlyCollection<string> WorkingHosts { get; init; } = [];

    /// <summary>The last address that sent a wrong key.</summary>
    public string? WrongKeyFrom { get; init; }

    /// <summary>
    /// The last address that connected and left without a request, as an agent does that distrusts the certificate.
    /// </summary>
    public string? HangUpFrom { get; init; }

    /// <summary>No logon has worked yet, so the run has put no load on any host.</summary>
    public bool IsFirstLogon => WorkingHosts.Count == 0;

    /// <returns>What the host that had this logon says; null when none knows of it.</returns>
    public HostObservation? FindObservation() =>
        Hosts
            .Where(host => host is { HasAnswered: true, Reports.Count: > 0 })
            .Select(host => new HostObservation(host, LaunchedMs))
            .Where(observation => observation.Log.Count > 0 || observation.Session is not null)
            .OrderBy(observation => observation.Log.Count == 0)
            .ThenBy(observation => observation.IsLeftover)
            .FirstOrDefault();
}
