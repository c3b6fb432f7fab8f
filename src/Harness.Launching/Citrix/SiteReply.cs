using System.Net;

namespace Harness.Launching.Citrix;

/// <summary>What StoreFront or its gateway answered to one request.</summary>
/// <param name="Challenge">Where to log on, when the reply asks for that.</param>
internal sealed record SiteReply(Uri Address, HttpStatusCode Status, byte[] Bytes, string? Challenge)
{
    public string Text { get; } = new StreamReader(new MemoryStream(Bytes)).ReadToEnd();

    /// <summary>Once its session is over, a gateway answers with a web page, whatever was asked.</summary>
    public bool IsPage
    {
        get
        {
            var text = Text.TrimStart();
            return text.StartsWith("<!DOCTYPE html", StringComparison.OrdinalIgnoreCase)
                || text.StartsWith("<html", StringComparison.OrdinalIgnoreCase);
        }
    }
}
