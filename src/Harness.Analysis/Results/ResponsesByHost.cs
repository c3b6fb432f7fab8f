using Harness.Analysis.Runs;

namespace Harness.Analysis.Results;

/// <summary>
/// Sorts responses by their session host. It gives their places, since a copy of a million responses is 32 MB.
/// </summary>
internal static class ResponsesByHost
{
    /// <param name="hostOf">The host of each session number. The responses of other sessions are left out.</param>
    /// <returns>For every host, the places of its responses in the list, in rising order.</returns>
    public static Dictionary<string, List<int>> Places(
        IReadOnlyList<Response> responses,
        IReadOnlyDictionary<int, string> hostOf,
        StringComparer hostNames
    )
    {
        var ofHost = new Dictionary<string, List<int>>(hostNames);
        foreach (var host in hostOf.Values)
            ofHost.TryAdd(host, []);

        // This spares each response a look-up by name.
        var ofSession = hostOf.ToDictionary(session => session.Key, session => ofHost[session.Value]);
        for (var place = 0; place < responses.Count; place++)
        {
            if (ofSession.TryGetValue(responses[place].Session, out var places))
                places.Add(place);
        }

        return ofHost;
    }
}
