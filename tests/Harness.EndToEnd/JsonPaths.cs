using System.Text.Json;

namespace Harness.EndToEnd;

internal static class JsonPaths
{
    /// <summary>Follows a dotted path, in which a number is an index.</summary>
    public static JsonElement At(this JsonElement json, string path) =>
        path.Split('.')
            .Aggregate(json, (element, key) =>
                int.TryParse(key, out var index) ? element[index] : element.GetProperty(key)
            );

    public static IEnumerable<(string Path, JsonElement Value)> Leaves(this JsonElement json, string path = "") =>
        json.ValueKind switch
        {
            JsonValueKind.Object => json.EnumerateObject().SelectMany(key => key.Value.Leaves($"{path}.{key.Name}")),
            JsonValueKind.Array when json.GetArrayLength() > 0 => json.EnumerateArray()
                .SelectMany((item, i) => item.Leaves($"{path}.{i}")),
            _ => [(path[1..], json)],
        };

    public static double Number(this JsonElement json, string path) => json.At(path).GetDouble();

    /// <summary>True, false and null are spelled as in JSON.</summary>
    public static string Text(this JsonElement json, string path) =>
        json.At(path) is { ValueKind: JsonValueKind.String } text ? text.GetString()! : json.At(path).GetRawText();
}
