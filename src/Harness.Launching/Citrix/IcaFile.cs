using System.Net;
using Harness.Launching.Processes;

namespace Harness.Launching.Citrix;

/// <summary>A launch file. It holds a ticket that logs its user on, so it must never be printed.</summary>
internal sealed class IcaFile
{
    /// <summary>Cutting out a shorter value would garble the client's messages.</summary>
    private const int ShortestSecret = 4;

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

    private IcaFile(SiteReply reply)
    {
        _bytes = reply.Bytes;
        _values = reply
            .Text.Split('\n')
            .Select(line => line.Split('=', 2, StringSplitOptions.TrimEntries))
            .Where(pair => pair.Length == 2)
            .ToLookup(pair => pair[0], pair => pair[1], StringComparer.OrdinalIgnoreCase);
    }

    /// <summary>
    /// The values to cut out of whatever the client prints. The longest come first, since the others are parts of them.
    /// </summary>
    public IReadOnlyList<string> Secrets =>
        [
            .. SecretKeys
                .SelectMany(SecretsUnder)
                .Select(value => value.TrimStart('\\'))
                .Where(value => value.Length >= ShortestSecret)
                .OrderByDescending(value => value.Length),
        ];

    /// <summary>Whether the file tells the client to remove it after reading it.</summary>
    public bool IsRemovedByClient =>
        _values["RemoveICAFile"].Any(value => value.ToLowerInvariant() is "yes" or "on" or "true");

    /// <returns>Null when the reply is something else.</returns>
    public static IcaFile? Of(SiteReply reply)
    {
        var isLaunchFile =
            reply.Status == HttpStatusCode.OK
            && reply.Text.Contains("[ApplicationServers]", StringComparison.OrdinalIgnoreCase);
        return isLaunchFile ? new IcaFile(reply) : null;
    }

    public void Save(string path) => PrivateFile.Write(path, _bytes);

    /// <summary>An address is a secret only behind a gateway, where it is a ticket and starts with ';'.</summary>
    private IEnumerable<string> SecretsUnder(string key) =>
        _values[key].Where(value => key != "Address" || value.StartsWith(';'));
}
