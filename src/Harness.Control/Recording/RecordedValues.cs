using System.Net;
using System.Text.RegularExpressions;
using Harness.Control.Inputs;
using Harness.Protocol.Workloads;

namespace Harness.Control.Recording;

/// <summary>Puts placeholders where the person typed a password, or a value of their row of the data file.</summary>
internal sealed class RecordedValues
{
    /// <summary>A shorter value could stand in an address or a selector by chance.</summary>
    private const int ShortestInOtherText = 3;

    private readonly Dictionary<string, string> _secretNames = [];
    private readonly Dictionary<string, string> _columns = [];

    /// <param name="typed">Each text that was filled in, with the passwords.</param>
    public RecordedValues(List<string> typed, List<string> passwords, List<Dictionary<string, string>>? data)
    {
        // The person's row is the one that has the most of what they typed.
        var row = data?.MaxBy(cells => cells.Values.Count(typed.Contains)) ?? [];
        string? ColumnWith(string text) => row.FirstOrDefault(cell => cell.Value == text).Key;

        var secretTexts = typed.Where(text =>
            passwords.Contains(text) || DataFile.IsPasswordColumn(ColumnWith(text) ?? "")
        );
        foreach (var password in secretTexts.Distinct())
        {
            var number = _secretNames.Count == 0 ? "" : $"{_secretNames.Count + 1}";
            var name = $"password{number}";
            _secretNames[password] = name;
            Secrets[name] = ColumnWith(password) is { } column
                ? new() { Column = column }
                : new() { Env = $"APP_PASSWORD{number}" };
        }

        foreach (var text in typed.Where(text => text.Length > 0).Except(_secretNames.Keys))
        {
            if (ColumnWith(text) is { } column)
                _columns[text] = column;
        }
    }

    public Dictionary<string, SecretSource> Secrets { get; } = [];

    public bool UsesData => _columns.Count > 0 || Secrets.Values.Any(source => source.Column is not null);

    public BrowserAction Apply(BrowserAction action) =>
        new StepTexts(Apply).Change(new Step { Browser = action }).Browser!;

    public string Apply(string text, TextUse use)
    {
        if (use == TextUse.Typed && _secretNames.TryGetValue(text, out var name))
            return $"{{{Placeholders.Secret}{name}}}";

        // A form may send its password in the address.
        if (use == TextUse.Address && _secretNames.Keys.Any(WebUtility.UrlDecode(text).Contains))
            text = text.Split('?', '#')[0];
        if (use == TextUse.Typed && _columns.TryGetValue(text, out var column))
            return InBraces(column);

        var values = _columns
            .Keys.Where(value => value.Length >= ShortestInOtherText)
            .OrderByDescending(value => value.Length)
            .ToList();
        if (values.Count == 0)
            return text;

        // Only a whole word is replaced: in an address after the site's name, and in a selector between quotes.
        var before = use switch
        {
            TextUse.Address => "://[^/]*/.*",
            TextUse.Selector => "^[^\"]*(?:\"[^\"]*\"[^\"]*)*\"[^\"]*",
            _ => "",
        };
        var alternatives = string.Join('|', values.Select(Regex.Escape));
        var anyValue = $@"(?<={before})(?<!\w)(?:{alternatives})(?!\w)";
        return Regex.Replace(text, anyValue, match => InBraces(_columns[match.Value]));
    }

    private static string InBraces(string column) => $"{{{Placeholders.Data}{column}}}";
}
