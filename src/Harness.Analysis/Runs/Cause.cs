using Harness.Protocol.Messages;

namespace Harness.Analysis.Runs;

/// <summary>Why a session ended badly.</summary>
/// <param name="Text">Goes on from "failed: ", and has no full stop.</param>
/// <param name="Remedy">Null when nothing is known beyond the kind of end.</param>
public sealed record Cause(SessionEnd End, string Text, string? Remedy = null)
{
    private const string BeforeRemedy = ". To fix: ";

    /// <summary>
    /// The session is on this host with no agent to log it off, and would spoil the account's next logon.
    /// </summary>
    public string? OrphanOn { get; init; }

    /// <summary>As a session stores it.</summary>
    public string Detail => Remedy is null ? Text : $"{Text.TrimEnd('.')}{BeforeRemedy}{Remedy}";

    /// <summary>Takes a session's detail apart again.</summary>
    public static Cause Parse(SessionEnd end, string detail)
    {
        var split = detail.LastIndexOf(BeforeRemedy, StringComparison.Ordinal);
        return split < 0
            ? new Cause(end, detail.TrimEnd('.'))
            : new Cause(end, detail[..split], detail[(split + BeforeRemedy.Length)..]);
    }

    /// <summary>Adds what was found, and leaves the kind of end as it is.</summary>
    public Cause And(string clause, string remedy) => new(End, $"{Text.TrimEnd('.')}, and {clause}", remedy);
}
