using System.Xml;
using System.Xml.Linq;

namespace Harness.Protocol;

/// <summary>
/// XML from a file or a server. Reading a deep tree's text would overflow the stack, so none is built.
/// </summary>
public static class ForeignXml
{
    private const int MostLevels = 64;

    /// <exception cref="XmlException">It is damaged, has a DTD, or is too deep.</exception>
    public static XElement Parse(string xml)
    {
        using var reader = XmlReader.Create(new StringReader(xml));
        while (reader.Read())
        {
            if (reader.Depth > MostLevels)
                throw new XmlException($"It has over {MostLevels} levels.");
        }

        return XElement.Parse(xml);
    }
}
