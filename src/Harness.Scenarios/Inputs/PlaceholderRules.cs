using Harness.Analysis.Findings;
using Harness.Control.Scenarios;
using Harness.Control.Yaml;
using Harness.Protocol.Workloads;

namespace Harness.Control.Inputs;

/// <summary>
/// A wrong name under a key that the workload has, such as <c>secrets</c>, is a mistake. Any other name in braces may
/// be meant as text, so it stays and is only warned of.
/// </summary>
internal sealed class PlaceholderRules(Workload workload)
{
    private static readonly string[] BuiltInNames = ["user", "folder", "intranet", "intranet_key"];
    private static readonly string[] Numbers = [Placeholders.SessionNumber, Placeholders.LoopNumber];

    /// <summary>Each prefix, with the key that a workload needs for it.</summary>
    private static readonly (string Prefix, string Key)[] Families =
    [
        (Placeholders.Data, "data"),
        (Placeholders.LoopData, "loop_data"),
        (Placeholders.Secret, "secrets"),
        (Placeholders.Choice, "choices"),
        (Placeholders.Value, "remember"),
    ];

    /// <summary>The placeholders that the workload declares. Columns are checked when their file is read.</summary>
    private readonly List<string> _declared =
    [
        .. (workload.Secrets?.Keys ?? []).Select(name => Placeholders.Secret + name),
        .. (workload.Choices?.Keys ?? []).Select(name => Placeholders.Choice + name),
        .. workload
            .AllSteps()
            .Select(step => step.Remember)
            .OfType<Remember>()
            .Select(each => Placeholders.Value + each.As),
    ];

    public static Finding? Warning(IEnumerable<Workload> workloads)
    {
        var sentences = workloads.SelectMany(each => new PlaceholderRules(each).DescribeUnknown()).Distinct().ToList();
        if (sentences.Count == 0)
            return null;
        return Finding.Warning(
            "unknown-placeholder",
            string.Join(' ', sentences),
            "If the braces are meant as text, nothing needs to change."
        );
    }

    public static bool UsesNumbers(Workload workload) =>
        PlaceholderUse.In(workload).Any(use => Numbers.Contains(use.Name));

    public IEnumerable<(string Key, string Message)> CheckSecrets()
    {
        foreach (var (name, source) in workload.Secrets ?? new Dictionary<string, SecretSource>())
        {
            string?[] places = [source.Env, source.File, source.Column];
            if (places.Count(place => place is not null) != 1)
                yield return ($"secrets.{name}", "a secret needs exactly one of env, file and column.");
            if (source.Column is not null && workload.Data is null)
                yield return ($"secrets.{name}", "a secret from a column needs the workload's data file.");
        }
    }

    public IEnumerable<string> Check(Step step)
    {
        foreach (var use in PlaceholderUse.In(step).Distinct())
        {
            var family = _declared.FindAll(name => FamilyOf(name) == FamilyOf(use.Name));
            var isSecret = IsValue(use) && use.After(Placeholders.Secret) is not null;
            if (family.Count > 0 && !IsValue(use))
            {
                var hint = Suggestions.Hint(use.ToString(), [.. family.Select(InBraces)]);
                yield return $"unknown placeholder {use}. {hint}";
            }
            else if (isSecret && use.Use != TextUse.Typed)
            {
                yield return $"{use} would show in a command line, an address or an error. "
                    + "A secret may only be typed: with type, or as the text of fill.";
            }
        }

        var command = step.Run?.Command ?? step.Start?.Command ?? [];
        var unsafeUse = ReadByShell(command)
            .SelectMany(argument => PlaceholderUse.In(argument, TextUse.Plain))
            .FirstOrDefault(IsValue);
        if (unsafeUse is not null)
        {
            var examples = $"[sh, -c, 'echo \"$1\"', sh, '{unsafeUse}'] or [powershell, -File, a.ps1, '{unsafeUse}']";
            yield return $"{command[0]} would read {unsafeUse} as a part of its script. "
                + $"Start the program itself, or pass the value as an argument, as in {examples}.";
        }
    }

    private static string InBraces(string name) => $"{{{name}}}";

    /// <returns>The prefix with its dot, such as <c>data.</c>, or an empty text.</returns>
    private static string FamilyOf(string name) => name[..(name.IndexOf('.') + 1)];

    /// <summary>The arguments in which a shell would take a value for code.</summary>
    private static IEnumerable<string> ReadByShell(IReadOnlyList<string> command)
    {
        if (command.Count == 0)
            return [];
        var program = StartApplication.NameOf(command[0]);
        var arguments = command.Skip(1);
        if (program == "cmd" || Path.GetExtension(program) is ".bat" or ".cmd")
            return arguments;
        if (program is "powershell" or "pwsh")
            return arguments.TakeWhile(argument => !argument.Equals("-File", StringComparison.OrdinalIgnoreCase));
        if (UnixShells.Contains(program))
        {
            // The script is the argument after -c, which may be joined with other options, as in -ec.
            return arguments.SkipWhile(argument => argument is not ['-', .., 'c']).Skip(1).Take(1);
        }
        return [];
    }

    /// <summary>Whether it is filled with text that could be anything.</summary>
    private bool IsValue(PlaceholderUse use) =>
        FamilyOf(use.Name) switch
        {
            Placeholders.Data => workload.Data is not null,
            Placeholders.LoopData => workload.LoopData is not null,
            Placeholders.Value when workload.HasScripts() => true,
            _ => _declared.Contains(use.Name),
        };

    private IEnumerable<string> DescribeUnknown()
    {
        var uses = PlaceholderUse.In(workload).ToList();
        List<string> known =
        [
            .. BuiltInNames,
            .. Numbers,
            .. _declared,
            .. uses.Where(IsValue).Select(use => use.Name),
        ];
        return uses.Where(use => !known.Contains(use.Name))
            .Select(use => $"The workload '{workload.Name}' has {use}, which is not filled in.{Hint(use, known)}");
    }

    private string Hint(PlaceholderUse use, List<string> known)
    {
        var family = Array.Find(Families, each => each.Prefix == FamilyOf(use.Name));
        if (family.Key is not null)
            return $" It needs the key '{family.Key}'.";
        // A slip in the prefix, or none at all, still leaves the name of a column or a secret.
        var ownName = use.Name[FamilyOf(use.Name).Length..];
        var withPrefix = Families
            .Select(each => each.Prefix + ownName)
            .Where(name => IsValue(use with { Name = name }));
        var nearest = Suggestions.Nearest(use.Name, known.Concat(withPrefix))
            ?? known.Find(name => name.Split('.').Contains(use.Name))
            ?? withPrefix.FirstOrDefault();
        return nearest is null ? "" : $" Did you mean {InBraces(nearest)}?";
    }
}
