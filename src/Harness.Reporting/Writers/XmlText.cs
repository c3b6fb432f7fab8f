using System.Text;
using System.Xml;

namespace Harness.Reporting.Writers;

internal static class XmlText
{
    /// <summary>XML cannot hold most control characters, which an error's text may have.</summary>
    public static string Storable(string text) =>
        string.Concat(text.EnumerateRunes().Select(letter => IsAllowed(letter) ? letter : new Rune(' ')));

    private static bool IsAllowed(Rune letter) => !letter.IsBmp || XmlConvert.IsXmlChar((char)letter.Value);
}
