using System.Text.Json.Nodes;

namespace Harness.Web;

/// <summary>
/// A browser profile on disk. A page without one is a private window, which sends no Windows credentials, and can be
/// told of no certificate authority.
/// </summary>
/// <param name="Authorities">Certificates as DER in Base64.</param>
internal sealed record BrowserProfile(string Folder, IReadOnlyList<string> Authorities)
{
    /// <summary>A browser that starts again after a failure must not find the cookies of the one before.</summary>
    public void CreateAnew()
    {
        if (Directory.Exists(Folder))
            Directory.Delete(Folder, recursive: true);
        var profile = Directory.CreateDirectory(Path.Combine(Folder, "Default"));
        var preferences = new JsonObject
        {
            // This is where the policy CACertificates lands. Names and dates are still checked.
            ["certificates"] = new JsonObject
            {
                ["ca_certificates"] = new JsonArray([.. Authorities.Select(each => (JsonNode)each)]),
            },
            ["credentials_enable_service"] = false,
        };
        File.WriteAllText(Path.Combine(profile.FullName, "Preferences"), preferences.ToJsonString());
    }
}
