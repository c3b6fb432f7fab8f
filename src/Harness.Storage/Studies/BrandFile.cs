using System.Text.RegularExpressions;
using Harness.Analysis.Branding;
using Harness.Control.Yaml;
using Harness.Protocol;

namespace Harness.Control.Studies;

/// <summary>Reads the YAML file of <c>--brand</c>.</summary>
public static partial class BrandFile
{
    private const int MostLogoMegabytes = 5;
    private const int MostLogoBytes = MostLogoMegabytes * 1024 * 1024;
    private const int LongestLine = 200;

    /// <exception cref="BadInputException">With every mistake in the file.</exception>
    public static Brand Read(string path)
    {
        var errors = new SettingErrors();
        var root = NodeReader.ReadFile(path, errors);
        errors.ThrowIfAny();
        var binder = new Binder(errors);
        var brand = binder.Bind<Brand>(root!);

        CheckColors((root as Mapping)?["colors"], errors);
        CheckLines(brand, binder);
        CheckLogo(brand.Logo, binder);
        var topics = Scalars.Choices(typeof(Topic));
        foreach (var key in brand.Text.Keys.Except(topics, StringComparer.OrdinalIgnoreCase))
            binder.Report($"text.{key}", $"a report has no section '{key}'. {Suggestions.Hint(key, topics)}");
        errors.ThrowIfAny();
        return brand;
    }

    /// <summary>Without quotes, YAML takes a colour for a comment, and its key for an empty one.</summary>
    private static void CheckColors(Node? colors, SettingErrors errors)
    {
        foreach (var entry in (colors as Mapping)?.Entries ?? [])
        {
            if (entry.Value is Scalar { Text: var text } && !HexColor().IsMatch(text ?? ""))
                errors.Add(entry.KeyOrigin, $"colors.{entry.Key} must be a colour in quotes, such as '#0b62a4'.");
        }
    }

    private static void CheckLines(Brand brand, Binder binder)
    {
        (string Key, string? Text)[] lines =
        [
            ("title", brand.Title),
            ("customer", brand.Customer),
            ("author", brand.Author),
            ("company", brand.Company),
            ("footer", brand.Footer),
        ];
        foreach (var (key, _) in lines.Where(line => line.Text?.Length > LongestLine))
            binder.Report(key, $"{key} may have up to {LongestLine} characters.");
    }

    private static void CheckLogo(string? logo, Binder binder)
    {
        if (logo is null)
            return;
        var file = new FileInfo(logo);
        if (!file.Exists)
            binder.Report("logo", $"{logo} does not exist. The path is relative to this file.");
        else if (file.Length > MostLogoBytes)
            binder.Report("logo", $"{logo} is larger than the limit of {MostLogoMegabytes} MB.");
    }

    [GeneratedRegex(@"^#?([0-9a-fA-F]{3}){1,2}\z")]
    private static partial Regex HexColor();
}
