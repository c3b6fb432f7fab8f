using System.Text.Json;
using System.Text.Json.Nodes;

namespace Harness.EndToEnd;

/// <summary>
/// Each folder in tests/compatibility holds what users stored with one format version. None of it is ever rewritten.
/// </summary>
public sealed class CompatibilityTests : ProductTest
{
    private static readonly string Stored = Repository.PathOf("tests/compatibility");

    public static TheoryData<string> Versions =>
        [.. Directory.GetDirectories(Stored).Select(folder => Path.GetFileName(folder))];

    [Theory]
    [MemberData(nameof(Versions))]
    public async Task What_was_stored_opens_whole_and_gives_the_results_that_it_gave(string version)
    {
        await TestProcess.OutputOf("cp", "-r", Path.Combine(Stored, version), Scratch["old"]);

        foreach (var (command, folder) in new[] { ("analyze", "run"), ("compare", "experiment") })
        {
            var then = JsonSerializer.Deserialize<JsonElement>(File.ReadAllText(Scratch[$"old/{folder}/summary.json"]));
            var now = (await Harness(command, Scratch[$"old/{folder}"], "--json").ExitsWith(0)).Json;
            Assert.Contains(then.Leaves(), leaf => leaf.Value.ValueKind == JsonValueKind.Number);
            Assert.Empty(Changed(WithAllowance(then, version), now));
            await Harness("report", Scratch[$"old/{folder}"]).ExitsWith(0);
        }

        var again = await Harness("run", Scratch["old/experiment.yaml"], "--out", Scratch["old/experiment"])
            .ExitsWith(0);
        Assert.Matches(version == "1" ? "^All 2 runs" : "^The experiment in .* is finished", again.Errors);
    }

    [Fact]
    public async Task A_farms_scenario_of_the_first_release_can_still_be_rehearsed()
    {
        await TestProcess.OutputOf("cp", "-r", Path.Combine(Stored, "1"), Scratch["old"]);

        var check = await Harness("check", Scratch["old/farm.yaml"], "--set", "target={ connector: model }")
            .ExitsWith(0);

        Assert.Contains("simulated", check.Output, StringComparison.OrdinalIgnoreCase);
    }

    [Fact]
    public async Task A_newer_format_is_refused_and_left_as_it_is()
    {
        await TestProcess.OutputOf("cp", "-r", Path.Combine(Stored, "1"), Scratch["new"]);
        var run = File.ReadAllBytes(Scratch["new/run/run.db"]);
        var journal = Scratch["new/experiment/experiment.json"];
        // The last byte of SQLite's user_version.
        run[63] = 99;
        File.WriteAllBytes(Scratch["new/run/run.db"], run);
        File.WriteAllText(journal, """{ "format": 99, "order": "in a shape that is not known yet" }""");

        Assert.Matches(
            "format version 99.*Use a newer one",
            (await Harness("analyze", Scratch["new/run"]).ExitsWith(2)).Errors
        );
        Assert.Matches(
            "format version 99.*Use a newer one",
            (await Harness("compare", Scratch["new/experiment"]).ExitsWith(2)).Errors
        );
        Assert.Equal(run, File.ReadAllBytes(Scratch["new/run/run.db"]));
    }

    /// <summary>
    /// Version 1 stored a capacity's interval within its run. It now allows for a spread of 3% between runs too.
    /// </summary>
    private static JsonElement WithAllowance(JsonElement summary, string version)
    {
        if (version != "1")
            return summary;
        var corrected = JsonSerializer.SerializeToNode(summary)!;
        foreach (var capacity in CapacitiesIn(corrected).Where(each => each["high"] is not null).ToList())
        {
            var sessions = (double)capacity["sessions"]!;
            var half = double.Hypot((double)capacity["high"]! - sessions, 2 * 0.03 * sessions);
            capacity["low"] = sessions - half;
            capacity["high"] = sessions + half;
        }
        return JsonSerializer.SerializeToElement(corrected);
    }

    private static IEnumerable<JsonObject> CapacitiesIn(JsonNode? node) =>
        node switch
        {
            JsonArray items => items.SelectMany(CapacitiesIn),
            JsonObject capacity when capacity.Parent is JsonObject && capacity.GetPropertyName() == "capacity" =>
            [
                capacity,
            ],
            JsonObject members => members.SelectMany(member => CapacitiesIn(member.Value)),
            _ => [],
        };

    /// <summary>Wording may change and findings may be added, so only numbers and flags are held.</summary>
    private static IEnumerable<string> Changed(JsonElement then, JsonElement now)
    {
        var current = now.Leaves().ToDictionary(leaf => leaf.Path, leaf => leaf.Value);
        return from leaf in then.Leaves()
            where leaf.Value.ValueKind is JsonValueKind.Number or JsonValueKind.True or JsonValueKind.False
            let value = current.GetValueOrDefault(leaf.Path)
            where !IsSame(leaf.Value, value)
            select $"{leaf.Path} was {leaf.Value}, and is {value}";
    }

    /// <summary>Numbers are stored with seven digits, and five of them are held.</summary>
    private static bool IsSame(JsonElement then, JsonElement now)
    {
        if (then.ValueKind != now.ValueKind)
            return false;
        return then.ValueKind != JsonValueKind.Number
            || Math.Abs(then.GetDouble() - now.GetDouble()) <= 1e-5 * Math.Abs(then.GetDouble());
    }
}
