using System.Net;
using System.Security;
using System.Text;
using System.Text.Json;

namespace Harness.Logging;

/// <summary>
/// Each password and key that this process has read, so that they can be cut out of any text, whoever wrote it.
/// </summary>
public static class Secrets
{
    private const string Mask = "***";

    private static readonly HashSet<string> Spellings = [];

    /// <summary>Call it where a secret is read or received.</summary>
    public static void Add(string? secret)
    {
        if (string.IsNullOrWhiteSpace(secret))
            return;

        lock (Spellings)
            Spellings.UnionWith(Spell(secret));
    }

    public static string Hide(string text)
    {
        List<string> found;
        lock (Spellings)
            found = [.. Spellings.Where(spelling => text.Contains(spelling, StringComparison.Ordinal))];
        // The longest goes first, since one password may be a part of another.
        foreach (var spelling in found.OrderByDescending(spelling => spelling.Length))
            text = text.Replace(spelling, Mask, StringComparison.Ordinal);
        return text;
    }

    /// <summary>As a program may echo it: plain, or as it stood in an address, a form, JSON, XML or Base64.</summary>
    private static string[] Spell(string secret) =>
        [
            secret,
            secret.Trim(),
            Uri.EscapeDataString(secret),
            WebUtility.UrlEncode(secret),
            JsonEncodedText.Encode(secret).Value,
            secret.Replace(@"\", @"\\", StringComparison.Ordinal).Replace("\"", "\\\"", StringComparison.Ordinal),
            SecurityElement.Escape(secret),
            Convert.ToBase64String(Encoding.UTF8.GetBytes(secret)),
        ];
}
