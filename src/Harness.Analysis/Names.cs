namespace Harness.Analysis;

/// <summary>Every tool spells users and machines its own way.</summary>
public static class Names
{
    private const int NetBiosLength = 15;

    /// <summary>The user of user, DOMAIN\user or user@domain, in upper case.</summary>
    public static string BareUser(string name) => name.Split('\\')[^1].Split('@')[0].ToUpperInvariant();

    /// <summary>Domains count only where both names have one.</summary>
    internal static bool SameUser(string one, string other) =>
        one.Contains('\\') && other.Contains('\\')
            ? one.Equals(other, StringComparison.OrdinalIgnoreCase)
            : BareUser(one) == BareUser(other);

    /// <summary>A machine's name without its domain, in upper case. An IP address stays whole.</summary>
    public static string BareMachine(string name)
    {
        var isAddress = name.All(letter => char.IsAsciiDigit(letter) || letter == '.');
        if (isAddress)
            return name;

        var afterDomain = name.Split('\\')[^1];
        return afterDomain.Split('.')[0].ToUpperInvariant();
    }

    /// <summary>Windows cuts a machine's own name to 15 letters, and its logs do not.</summary>
    public static bool SameMachine(string one, string other)
    {
        var first = BareMachine(one);
        var second = BareMachine(other);
        var mayBeCut = Math.Min(first.Length, second.Length) == NetBiosLength;
        return first == second || (mayBeCut && first[..NetBiosLength] == second[..NetBiosLength]);
    }
}
