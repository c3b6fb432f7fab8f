using System.Net;
using Harness.Launching.Processes;

namespace Harness.Launching.Citrix;

/// <summary>A launch file. It holds a ticket that logs its user on, so it is no record, and never printed.</summary>
internal sealed class IcaFile
{
    private static readonly string[] SecretKeys =
    [
        "LogonTicket",
        "ClearPassword",
        "Domain",
        "LaunchReference",
        "SessionsharingKey",
        "Address",
    ];

    private readonly byte[] _bytes;
    private readonly ILookup<string, string> _values;

    private IcaFile(Reply reply) =>
        (_bytes, _values) = (
            reply.Bytes,
            reply
                .Text.Split('\n')
                .Select(line => line.Split('=', 2, StringSplitOptions.TrimEntries))
                .Where(pair => pair.Length == 2)
                .ToLookup(pair => pair[0], pair => pair[1], StringComparer.OrdinalIgnoreCase)
        );

    /// <summary>To cut out of whatever the client prints. The longest come first, since the others are parts of them.</summary>
    public IReadOnlyList<string> Secrets =>
        [
            .. SecretKeys
                .SelectMany(key => _values[key].Where(value => key != "Address" || value.StartsWith(';')))
                .Select(value => value.TrimStart('\\'))
                .Where(value => value.Length > 3)
                .OrderByDescending(value => value.Length),
        ];

    /// <summary>The client is told to remove it once it has read it.</summary>
    public bool IsRemovedByClient =>
        _values["RemoveICAFile"].Any(value => value.ToLowerInvariant() is "yes" or "on" or "true");

    /// <returns>Null when the reply is something else.</returns>
    public static IcaFile? Of(Reply reply) =>
        reply.Status == HttpStatusCode.OK
        && reply.Text.Contains("[ApplicationServers]", StringComparison.OrdinalIgnoreCase)
            ? new(reply)
            : null;

    public void Save(string path) => PrivateFile.Write(path, _bytes);
}
