using System.Text.Json;
using Harness.Monitoring.Importing;
using Harness.Protocol.Files;

namespace Harness.Monitoring.LoginVsi;

/// <summary>The file of one run: the server's replies as they came, and the names that their ids stand for.</summary>
internal static class SavedRun
{
    /// <summary>The key of the run's own reply, by which such a file is known.</summary>
    public const string Mark = "loginEnterpriseRun";

    /// <returns>Undefined when there is no such file, or it is damaged.</returns>
    public static JsonElement Read(string path)
    {
        if (!File.Exists(path))
            return default;

        try
        {
            return JsonSerializer.Deserialize<JsonElement>(
                Importer.ExplainingErrors(path, () => File.ReadAllBytes(path))
            );
        }
        catch (JsonException)
        {
            return default;
        }
    }

    /// <summary>Of an application only the name is kept, since its script may hold passwords.</summary>
    public static void Write(
        string path,
        string? testName,
        JsonElement run,
        List<JsonElement> measurements,
        IEnumerable<JsonElement> applications
    )
    {
        var used = measurements.Select(measurement => measurement.Text("applicationId")).ToHashSet();
        var names = applications
            .Where(application => used.Contains(application.Text("id")))
            .Select(application => new { id = application.Text("id"), name = application.Text("name") })
            .Distinct();
        var content = new Dictionary<string, object?>
        {
            [Mark] = run,
            ["testName"] = testName,
            ["applications"] = names,
            ["measurements"] = measurements,
        };
        WholeFile.WriteAll([new FileContent(path, stream => JsonSerializer.Serialize(stream, content))]);
    }
}
