using System.Text.Json;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Control.Storage;

namespace Harness.Tests.Analysis;

public sealed class ShowableSettingTests
{
    [Fact]
    public void Of_all_the_text_that_a_scenario_can_hold_only_the_names_given_to_it_are_shown()
    {
        var schema = JsonSerializer.Deserialize<JsonElement>(
            File.ReadAllText(Repository.PathOf("scenarios/scenario.schema.json"))
        );
        var keys = KeysOfFreeText(schema, schema, "").Select(key => key.TrimStart('.')).ToList();

        var shown = keys.Where(key => ShowableSettings.MayShow(key, "contoso")).ToList();

        Assert.Contains("workload.steps.1.click.name", keys);
        Assert.Contains("workload.steps.1.name", shown);
        Assert.All(shown, key => Assert.Matches(@"^(.*(workload|(steps|setup|teardown|else)\.1)\.)?name$", key));
    }

    [Theory]
    [InlineData("target.tenant", "contoso")]
    [InlineData("gates.owner", "contoso")]
    [InlineData("target.customer_number", "4711")]
    [InlineData("workload.steps.1.type.text", "4711")]
    [InlineData("workload.choices.test", "contoso")]
    public void A_key_that_is_not_listed_is_hidden(string key, string value) =>
        Assert.False(ShowableSettings.MayShow(key, value));

    [Fact]
    public void A_stored_run_s_numbers_times_and_choices_are_all_shown()
    {
        var settings = RunSource.Open(Repository.PathOf("tests/compatibility/1/run")).Setup.Settings;

        var hidden = settings.Where(setting => !ShowableSettings.MayShow(setting.Key, setting.Value));

        Assert.Equal(["controller.live"], hidden.Select(setting => setting.Key));
    }

    [Fact]
    public void A_note_that_is_not_listed_loses_its_text()
    {
        var study = new Study("s", []) { Notes = [Finding.Warning("bad-cells", "contoso.csv: 1 cell", "")] };

        var note = Assert.Single(new Anonymity().Hide(study).Notes);

        Assert.Equal("Reading the files noted bad-cells; the details are hidden.", note.Message);
    }

    private static IEnumerable<string> KeysOfFreeText(JsonElement root, JsonElement schema, string key)
    {
        if (schema.TryGetProperty("$ref", out var reference))
        {
            // Steps hold steps without end, and two levels have every key.
            if (key.Split(".1").Length > 3)
                return [];
            var target = reference.GetString()!.Split('/').Skip(1).Aggregate(root, (at, name) => at.GetProperty(name));
            return KeysOfFreeText(root, target, key);
        }

        var keys = new List<string>();
        if (schema.TryGetProperty("anyOf", out var choices))
            keys.AddRange(choices.EnumerateArray().SelectMany(choice => KeysOfFreeText(root, choice, key)));
        if (schema.TryGetProperty("items", out var item))
            keys.AddRange(KeysOfFreeText(root, item, $"{key}.1"));
        if (schema.TryGetProperty("properties", out var properties))
            keys.AddRange(
                properties.EnumerateObject().SelectMany(each => KeysOfFreeText(root, each.Value, $"{key}.{each.Name}"))
            );
        var isText = schema.TryGetProperty("type", out var type) && type.GetRawText().Contains("string");
        if (isText && !schema.TryGetProperty("enum", out _))
            keys.Add(key);
        return keys;
    }
}
