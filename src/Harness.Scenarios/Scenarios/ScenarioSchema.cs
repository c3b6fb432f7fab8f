using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Nodes;
using Harness.Analysis;
using Harness.Control.Yaml;
using Harness.Protocol.Workloads;

namespace Harness.Control.Scenarios;

/// <summary>JSON schemas for editors, made from the same keys that the binder reads.</summary>
internal static class ScenarioSchema
{
    private const string PercentagePattern = @"^[0-9]*\.?[0-9]+ ?%$";

    private static readonly JsonSerializerOptions Readable = new()
    {
        WriteIndented = true,
        Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping,
    };

    /// <summary>Each schema, by its path beside a scenario.</summary>
    public static IEnumerable<(string File, string Text)> Files() =>
        [("scenario.schema.json", Of(typeof(Scenario))), ("workloads/workload.schema.json", Of(typeof(Workload)))];

    private static string Of(Type settings)
    {
        var schema = Record(settings);
        // Steps are most of a schema, and stand in it many times.
        schema["definitions"] = new JsonObject { ["step"] = Record(typeof(Step)) };
        if (schema["properties"]!["configurations"] is { } configurations)
            AllowConfigurations(schema, configurations);
        schema["$schema"] = "http://json-schema.org/draft-07/schema#";
        return schema.ToJsonString(Readable).ReplaceLineEndings("\n") + "\n";
    }

    /// <summary>
    /// A configuration may supply any key, so with configurations nothing is required of the scenario.
    /// </summary>
    private static void AllowConfigurations(JsonObject schema, JsonNode configurations)
    {
        var overrides = WithoutRequired(schema.DeepClone());
        overrides["properties"]!.AsObject().Remove("configurations");
        overrides.AsObject().Remove("definitions");
        configurations["additionalProperties"] = Either(Typed("null"), overrides.AsObject());

        schema["if"] = new JsonObject { ["required"] = Strings(["configurations"]) };
        schema["else"] = RequiredWithoutConfigurations(schema["required"]!.DeepClone());
        schema["properties"]!["ramp"]!["required"] = Strings(["sessions"]);
        schema.Remove("required");
    }

    /// <summary>Every test but a dwell needs ramp.over.</summary>
    private static JsonObject RequiredWithoutConfigurations(JsonNode sections) =>
        new()
        {
            ["required"] = sections,
            ["if"] = JsonNode.Parse("""{ "required": ["test"], "properties": { "test": { "const": "dwell" } } }"""),
            ["else"] = JsonNode.Parse("""{ "properties": { "ramp": { "required": ["over"] } } }"""),
        };

    private static JsonNode WithoutRequired(JsonNode schema)
    {
        schema.AsObject().Remove("required");
        foreach (var (_, part) in schema["properties"]?.AsObject() ?? [])
            WithoutRequired(part!);
        return schema;
    }

    private static JsonObject Record(Type type)
    {
        var keys = Key.Of(type);
        var defaults = Activator.CreateInstance(type);
        var properties = new JsonObject();
        foreach (var key in keys)
            properties[key.Name] = Described(key, key.Property.GetValue(defaults));

        var schema = new JsonObject
        {
            ["type"] = "object",
            ["additionalProperties"] = false,
            ["properties"] = properties,
        };
        if (keys.Any(key => key.IsRequired))
            schema["required"] = Strings(keys.Where(key => key.IsRequired).Select(key => key.Name));
        return keys.FirstOrDefault(key => key.IsShorthand) is { } shorthand
            ? Either(Value(shorthand.Type, shorthand), schema)
            : schema;
    }

    private static JsonObject Described(Key key, object? usual)
    {
        var schema = key.Type == typeof(Workload) ? Either(Typed("string"), Record(key.Type)) : Value(key.Type, key);
        if (key.OrWord is { } word)
            schema = Either(schema, new JsonObject { ["enum"] = Strings([word]) });
        schema["description"] = key.Description;
        if (!key.IsRequired && usual is ValueType)
        {
            schema["default"] = usual switch
            {
                TimeSpan time => Scalars.FormatTime(time),
                Enum choice => Say.Word(choice),
                _ => JsonSerializer.SerializeToNode(usual),
            };
        }

        return schema;
    }

    private static JsonObject Value(Type type, Key key) =>
        type switch
        {
            _ when key.IsBytes => Matching(Scalars.BytesPattern),
            _ when type == typeof(TimeSpan) => Matching(Scalars.TimePattern),
            _ when key.IsShare => Either(Number("number", key), Matching(PercentagePattern)),
            _ when type == typeof(int) => Number("integer", key),
            _ when type == typeof(double) => Number("number", key),
            _ when type == typeof(bool) => Typed("boolean"),
            _ when type == typeof(string) => Typed("string"),
            { IsEnum: true } => new JsonObject { ["enum"] = Strings(Scalars.Choices(type)) },
            _ when Key.ItemOf(type) is { } item => new JsonObject
            {
                ["type"] = "array",
                ["minItems"] = 1,
                ["items"] = Value(item, key),
            },
            _ when type == typeof(Step) => new JsonObject { ["$ref"] = "#/definitions/step" },
            _ when Key.ValueOf(type) is { } value && value != typeof(Scenario) => new JsonObject
            {
                ["type"] = "object",
                ["additionalProperties"] = Value(value, key),
            },
            { IsInterface: true } => Typed("object"),
            _ => Record(type),
        };

    private static JsonObject Number(string type, Key key)
    {
        var schema = Typed(type);
        if (key.Range is { } range)
        {
            schema["minimum"] = range.Least;
            schema["maximum"] = range.Most;
        }
        return schema;
    }

    private static JsonObject Matching(string pattern) => new() { ["type"] = "string", ["pattern"] = pattern };

    private static JsonObject Typed(string type) => new() { ["type"] = type };

    private static JsonObject Either(JsonObject one, JsonObject other) =>
        new() { ["anyOf"] = new JsonArray(one, other) };

    private static JsonArray Strings(IEnumerable<string> texts) => [.. texts.Select(text => (JsonNode)text)];
}
