using System.Text.RegularExpressions;

namespace Harness.Control.Recording;

internal static partial class RecordedAddress
{
    /// <summary>
    /// Takes session ids and tokens out of an address. They are secrets, and with them every session would work under
    /// the login of the person who recorded.
    /// </summary>
    public static string WithoutTickets(string address)
    {
        var cut = Ticket().Replace(address, "");
        return cut == address ? address : cut.TrimEnd('?', '#', '&', ';').Replace(";?", "?", StringComparison.Ordinal);
    }

    [GeneratedRegex(
        @"(?<=[?&#;])"
            + @"(?:[\w.-]*(?:sess|token|ticket|auth|secret|passw|saml|api_?key)[\w.-]*|sid|sig|code|state)"
            + @"=[^&#?]*&?",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Ticket();
}
