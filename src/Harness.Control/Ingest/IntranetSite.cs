using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.DependencyInjection;

namespace Harness.Control.Ingest;

/// <summary>
/// A few pages and videos for browser workloads, so that results do not depend on the internet. They need no key, and
/// tell nothing of a run.
/// </summary>
internal static class IntranetSite
{
    private static readonly Dictionary<string, string> Types = new()
    {
        [".html"] = "text/html; charset=utf-8",
        [".css"] = "text/css",
        [".js"] = "text/javascript",
        [".webm"] = "video/webm",
    };

    public static async Task<int> ServeAsync(HttpContext http, string path)
    {
        var name = FileNameOf(path);
        if (typeof(IntranetSite).Assembly.GetManifestResourceStream($"intranet/{name}") is not { } content)
            return StatusCodes.Status404NotFound;

        http.RequestServices = Services;
        await Results.Stream(content, Types[Path.GetExtension(name)], enableRangeProcessing: true).ExecuteAsync(http);
        return http.Response.StatusCode;
    }

    private static string FileNameOf(string path)
    {
        var name = path.Trim('/');
        if (name.Length == 0)
            return "home.html";
        return Path.HasExtension(name) ? name : $"{name}.html";
    }

    /// <summary>ASP.NET's stream result asks the request's services for a logger.</summary>
    private static IServiceProvider Services { get; } = new ServiceCollection().AddLogging().BuildServiceProvider();
}
