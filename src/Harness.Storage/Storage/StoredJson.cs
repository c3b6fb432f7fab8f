using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Serialization;
using Harness.Control.Yaml;

namespace Harness.Control.Storage;

/// <summary>How settings and state are written inside a run: with the keys and the spelling of a scenario.</summary>
internal static class StoredJson
{
    private static readonly JsonSerializerOptions Options = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
        IgnoreReadOnlyProperties = true,
        Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping,
        Converters = { new JsonStringEnumConverter(JsonNamingPolicy.KebabCaseLower), new TimeConverter() },
    };

    public static string Write<T>(T value) => JsonSerializer.Serialize(value, Options);

    public static T Read<T>(string json) => JsonSerializer.Deserialize<T>(json, Options) ?? throw new JsonException();

    /// <summary>Every setting by its dotted key. A list of plain values stays one setting.</summary>
    public static Dictionary<string, string> Flatten(string json)
    {
        using var document = JsonDocument.Parse(json);

        // Each key comes back with a dot before it.
        return Flatten(document.RootElement, "").ToDictionary(setting => setting.Key[1..], setting => setting.Value);
    }

    private static IEnumerable<(string Key, string Value)> Flatten(JsonElement element, string key) =>
        element.ValueKind switch
        {
            JsonValueKind.Object => element
                .EnumerateObject()
                .SelectMany(property => Flatten(property.Value, $"{key}.{property.Name}")),
            JsonValueKind.Array when element.EnumerateArray().Any(item => item.ValueKind == JsonValueKind.Object) =>
                element.EnumerateArray().SelectMany((item, i) => Flatten(item, $"{key}.{i + 1}")),
            JsonValueKind.String => [(key, element.GetString()!)],
            _ => [(key, element.GetRawText())],
        };

    private sealed class TimeConverter : JsonConverter<TimeSpan>
    {
        public override TimeSpan Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
            TimeSpan.FromSeconds(Scalars.Seconds(reader.GetString() ?? "") ?? throw new JsonException());

        public override void Write(Utf8JsonWriter writer, TimeSpan value, JsonSerializerOptions options) =>
            writer.WriteStringValue(Scalars.FormatTime(value));
    }
}
