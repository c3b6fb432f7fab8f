using System.Globalization;
using System.Text.Json;
using System.Text.RegularExpressions;
using Harness.Monitoring.Csv;
using Harness.Protocol;

namespace Harness.Monitoring.Importing;

/// <summary>Another tool's JSON. A field that is absent, or of another type, is missing.</summary>
internal static partial class ForeignJson
{
    private const int MostCharacters = 500 << 20;
    private const double LastUnixMs = 32_503_680_000_000;

    public static bool IsJson(ExportFile file) => file.Head.AsSpan().TrimStart() is ['{' or '[', ..];

    public static bool HasKey(ExportFile file, string key) =>
        file.Head.Contains($"\"{key}\"", StringComparison.OrdinalIgnoreCase);

    public static JsonDocument Parse(ExportFile file)
    {
        try
        {
            return JsonDocument.Parse(file.ReadAll(MostCharacters));
        }
        catch (JsonException error)
        {
            throw file.Problem(
                "the JSON is damaged or cut short here. Save each reply whole, in a file of its own.",
                error.LineNumber + 1
            );
        }
    }

    /// <summary>PowerShell's modules save the same fields with a capital letter.</summary>
    public static JsonElement Field(this JsonElement parent, string name)
    {
        if (parent.ValueKind != JsonValueKind.Object)
            return default;

        try
        {
            if (parent.TryGetProperty(name, out var value))
                return value;
            return parent.TryGetProperty(char.ToUpperInvariant(name[0]) + name[1..], out value) ? value : default;
        }
        catch (InvalidOperationException)
        {
            throw new BadInputException("A key in the JSON has a damaged \\u escape. Save the results again.");
        }
    }

    public static bool IsList(this JsonElement value) => value.ValueKind == JsonValueKind.Array;

    public static bool IsObject(this JsonElement value) => value.ValueKind == JsonValueKind.Object;

    public static List<JsonElement> Items(this JsonElement list) => list.IsList() ? [.. list.EnumerateArray()] : [];

    public static string? Text(this JsonElement parent, string name)
    {
        var value = parent.Field(name);
        try
        {
            return value.ValueKind == JsonValueKind.String ? value.GetString()!.Trim() : null;
        }
        catch (InvalidOperationException)
        {
            // Half of a surrogate pair is valid JSON, but no text.
            return null;
        }
    }

    public static bool TextIs(this JsonElement parent, string name, string word) =>
        word.Equals(parent.Text(name), StringComparison.OrdinalIgnoreCase);

    /// <summary>No count, time or score is negative, or so large that a sum of them overflows.</summary>
    public static double? Amount(this JsonElement parent, string name)
    {
        var value = parent.Field(name);
        var text = value.ValueKind == JsonValueKind.Number ? value.GetRawText() : parent.Text(name);
        var isNumber = double.TryParse(text, NumberStyles.Float, null, out var number);
        return isNumber && number is >= 0 and < 1e18 ? number : null;
    }

    /// <summary>A time without a zone is in UTC. Windows PowerShell writes /Date(milliseconds)/.</summary>
    public static DateTimeOffset? Timestamp(this JsonElement parent, string name)
    {
        var text = parent.Text(name) ?? "";
        if (UnixTime().Match(text) is { Success: true } unix)
            return FromUnixMs(double.Parse(unix.Groups[1].Value));
        if (!IsoDate().IsMatch(text))
            return null;

        var isTime = DateTimeOffset.TryParse(text, null, DateTimeStyles.AssumeUniversal, out var time);
        return isTime && DateFormats.IsPlausibleYear(time.Year) ? time.ToUniversalTime() : null;
    }

    public static DateTimeOffset? FromUnixMs(double? ms) =>
        ms is > 0 and < LastUnixMs ? DateTimeOffset.FromUnixTimeMilliseconds((long)ms.Value) : null;

    [GeneratedRegex(@"^/Date\(([0-9]{1,15})([+-][0-9]{4})?\)/$")]
    private static partial Regex UnixTime();

    [GeneratedRegex("^[0-9]{4}-[0-9]{2}-[0-9]{2}")]
    private static partial Regex IsoDate();
}
