using System.Text.Json;
using Harness.Analysis.Imports;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Monitoring.LoginVsi;

/// <summary>What was saved from an appliance. As JSON it is what <c>login-enterprise</c> prints.</summary>
/// <param name="Tests">The names of the load tests that were asked for.</param>
/// <param name="Files">One for each of their runs.</param>
public sealed record EnterpriseDownload(string Folder, IReadOnlyList<string> Tests, IReadOnlyList<string> Files)
{
    /// <param name="testName">Without one, every load test.</param>
    public static async Task<EnterpriseDownload> SaveAsync(
        EnterpriseAccess access,
        string folder,
        string? testName,
        Action<string> progress,
        CancellationToken cancel
    )
    {
        if (string.IsNullOrWhiteSpace(folder) || File.Exists(folder))
            throw new BadInputException("--out must name a folder.");

        using var client = new EnterpriseClient(access);
        var tests = Chosen(await client.ListAsync("tests", "testType=loadTest&orderBy=name", cancel), testName);
        var applications = await client.ListAsync("applications", "orderBy=name", cancel);
        var files = new List<string>();
        foreach (var test in tests)
        {
            var runs = await client.ListAsync($"tests/{IdOf(test)}/test-runs", "orderBy=created", cancel);
            foreach (var run in runs.DistinctBy(IdOf))
            {
                progress($"Saving run {run.Amount("counter")} of {NameOf(test)}");
                var path = Path.Combine(folder, $"run-{IdOf(run)}.json");
                var earlier = SavedRun.Read(path);
                var measurements = await MeasurementsAsync(client, run, earlier, cancel);
                var known = earlier.Field("applications").Items().Concat(applications);
                SavedRun.Write(path, test.Text("name"), run, measurements, known.DistinctBy(each => each.Text("id")));
                files.Add(path);
            }
        }

        return new EnterpriseDownload(folder, tests.ConvertAll(NameOf), files);
    }

    /// <summary>An appliance deletes old measurements, so those that were saved before are kept.</summary>
    private static async Task<List<JsonElement>> MeasurementsAsync(
        EnterpriseClient client,
        JsonElement run,
        JsonElement earlier,
        CancellationToken cancel
    )
    {
        var saved = earlier.Field("measurements").Items();
        if (saved.Count > 0 || !run.TextIs("state", "completed") || !run.TextIs("result", "completed"))
            return saved;
        return await client.ListAsync($"test-runs/{IdOf(run)}/measurements", "include=all", cancel);
    }

    private static List<JsonElement> Chosen(List<JsonElement> tests, string? name)
    {
        if (name is null)
            return tests;

        var chosen = tests.FindAll(test => test.TextIs("name", name));
        if (chosen.Count > 0)
            return chosen;

        var known = tests.Count == 0 ? "none" : NameList.Of(tests.Select(NameOf), most: 20);
        throw new BadInputException($"There is no load test '{name}'. The appliance has: {known}.");
    }

    private static string NameOf(JsonElement test) => test.Text("name") ?? $"{IdOf(test)}";

    /// <summary>It becomes a part of a route and of a file's name.</summary>
    private static Guid IdOf(JsonElement item) =>
        Guid.TryParse(item.Text("id"), out var id)
            ? id
            : throw new RunFailedException("The server sent an id that is not a GUID. Is it Login Enterprise?");
}
