using System.Security.Cryptography;
using System.Text;
using Harness.Analysis.Live;
using Harness.Reporting.Data;
using Harness.Reporting.Writers;

namespace Harness.Reporting.Live;

/// <summary>What the live server sends.</summary>
public static class LiveText
{
    /// <summary>It holds no data. Its script is the only one that the page's policy lets run.</summary>
    public static string Page()
    {
        var script = HtmlWriter.Resource("live.js").ReplaceLineEndings("\n");
        var hash = Convert.ToBase64String(SHA256.HashData(Encoding.UTF8.GetBytes(script)));
        var colors = $":root {{ --brand: #{Theme.Plain.TextColor}; --accent: #{Theme.Plain.AccentColor}; }}";
        var style = string.Join('\n', colors, HtmlWriter.Resource("page.css"), HtmlWriter.Resource("live.css"));
        return HtmlWriter
            .Resource("live.html")
            .Replace("{hash}", hash)
            .Replace("{style}", style)
            .Replace("{script}", script);
    }

    public static string Status(LiveStatus status) => Json.Compact(status);

    /// <summary>In Prometheus's text format.</summary>
    public static string Metrics(LiveStatus status) => new PrometheusText(status).Write();
}
