namespace Harness.Analysis;

/// <summary>Every tool spells users and machines its own way.</summary>
public static class Names
{
    /// <summary>Of user, DOMAIN\user or user@domain, in one letter case.</summary>
    public static string BareUser(string name) => name.Split('\\')[^1].Split('@')[0].ToUpperInvariant();

    /// <summary>Domains count only where both names have one.</summary>
    internal static bool SameUser(string one, string other) =>
        one.Contains('\\') && other.Contains('\\')
            ? one.Equals(other, StringComparison.OrdinalIgnoreCase)
            : BareUser(one) == BareUser(other);

    /// <summary>Without its domain, in one letter case. An IP address stays whole.</summary>
    public static string BareMachine(string name) =>
        (
            name.All(letter => char.IsAsciiDigit(letter) || letter == '.') ? name : name.Split('\\')[^1].Split('.')[0]
        ).ToUpperInvariant();

    /// <summary>Windows cuts a machine's own name to 15 letters, and its logs do not.</summary>
    public static bool SameMachine(string one, string other) =>
        (BareMachine(one), BareMachine(other)) is var (a, b)
        && (a == b || (Math.Min(a.Length, b.Length) == 15 && a[..15] == b[..15]));
}
