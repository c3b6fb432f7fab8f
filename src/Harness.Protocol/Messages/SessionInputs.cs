namespace Harness.Protocol.Messages;

/// <summary>
/// What one session gets from the controller's files and environment. It holds secrets, so it is never stored or
/// logged.
/// </summary>
public sealed class SessionInputs
{
    /// <summary>
    /// By placeholder, such as <c>data.login</c>. The value for a loop is the next of its list, round and round.
    /// </summary>
    public required IReadOnlyDictionary<string, IReadOnlyList<string>> Values { get; init; }

    /// <summary>The certificates of <c>browser.authorities</c>, as DER in Base64.</summary>
    public IReadOnlyList<string>? Authorities { get; init; }

    /// <summary>By the script's file: its assembly and its line numbers, in Base64.</summary>
    public IReadOnlyDictionary<string, IReadOnlyList<string>>? Scripts { get; init; }
}
