namespace Harness.Control.Yaml;

/// <summary>
/// In double quotes YAML reads a backslash as an escape, which spoils the names of Windows accounts and paths.
/// </summary>
internal static class Escapes
{
    public const string Advice = "In double quotes a backslash starts an escape, so use single quotes";

    /// <summary>
    /// What \_, \L and \P become. The other escapes that a name can start with become control characters.
    /// </summary>
    private const string Blanks = "\u00A0\u2028\u2029";

    /// <returns>Null unless the account's name holds what an escape has left.</returns>
    public static string? Problem(string key, string? name, string example) =>
        name is not null && name.Any(letter => char.IsControl(letter) || Blanks.Contains(letter))
            ? $"{key} has an invisible character. {Advice}, as in '{example}'."
            : null;

    public static bool AreCauseOf(string parserMessage) =>
        parserMessage.Contains("escape", StringComparison.Ordinal)
        || parserMessage.Contains("hexadecimal", StringComparison.Ordinal);
}
