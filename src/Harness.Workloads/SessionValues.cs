using System.Text.RegularExpressions;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Workloads;

/// <summary>What the placeholders stand for in one session.</summary>
/// <param name="work">Without it, only the user and the folder are known.</param>
internal sealed class SessionValues(string user, string folder, SessionWork? work)
{
    private const string Mask = "***";

    private static readonly TimeSpan PatternLimit = TimeSpan.FromSeconds(5);

    /// <summary>The choices of this loop, and what steps have remembered.</summary>
    private Dictionary<string, string>? _own;
    private Random? _random;

    public string User => user;

    /// <summary>
    /// A secret was typed, perhaps into a field that shows it, and no step has since seen the application go on.
    /// </summary>
    public bool MayShowSecret { get; set; }

    /// <summary>The number of the current loop, from 1. It is 1 in the setup too.</summary>
    public int Loop { get; private set; } = 1;

    /// <summary>Draws the choices. It is apart from the think times, which a new choice must not change.</summary>
    public Random Random => _random ??= new Random(~(work?.Seed ?? 0));

    private Dictionary<string, string> Own => _own ??= [];

    public void BeginNextLoop()
    {
        Loop++;
        if (work?.Workload.Choices is not { } choices)
            return;

        foreach (var name in choices.Keys)
            Own.Remove(Placeholders.Choice + name);
    }

    /// <summary>The step with its texts as they are to be used now.</summary>
    public Step Fill(Step step) => new StepTexts(Expand).Change(step);

    public string Expand(string text, TextUse use = TextUse.Plain)
    {
        var template = Environment.ExpandEnvironmentVariables(text);
        return use switch
        {
            TextUse.Selector => SelectorText.Fill(template, PlaceOf, ValueOf),
            TextUse.Address => Placeholders.Fill(template, (name, at) => PlaceOf(name) ?? InAddress(ValueOf(name), at)),
            TextUse.Plain or TextUse.Typed => Placeholders.Fill(template, (name, _) => PlaceOf(name) ?? ValueOf(name)),
            _ => throw new ArgumentOutOfRangeException(nameof(use)),
        };
    }

    /// <returns>Null when the workload has no such value.</returns>
    public string? ValueOf(string name)
    {
        if (name == Placeholders.SessionNumber)
            return $"{work?.Session}";
        if (name == Placeholders.LoopNumber)
            return $"{Loop}";
        if (work?.Inputs?.Values.GetValueOrDefault(name) is { } given)
            return given[(Loop - 1) % given.Count];
        if (name.StartsWith(Placeholders.Choice, StringComparison.Ordinal))
            return Choose(name);
        if (name.StartsWith(Placeholders.Value, StringComparison.Ordinal))
            return Recall(name);

        return null;
    }

    /// <summary>
    /// For a script, whose names the controller does not know: a column in any letter case, with or without spaces.
    /// </summary>
    public string? ColumnLike(string name)
    {
        static string Plain(string text) => string.Concat(text.Where(char.IsLetterOrDigit)).ToUpperInvariant();

        var known = work?.Inputs?.Values.Keys.FirstOrDefault(each => Plain(each) == Plain(name));
        return known is null ? null : ValueOf(known);
    }

    /// <summary>Before a step that may fail, so that the value of an earlier loop cannot pass for this one's.</summary>
    public void Forget(Remember? remember) => _own?.Remove(Placeholders.Value + remember?.As);

    public void Remember(Remember remember, string text) =>
        Own[Placeholders.Value + remember.As] = remember.Pattern is { } pattern ? Extract(pattern, text) : text.Trim();

    public bool HoldsSecret(string text) => Secrets().Any(secret => text.Contains(secret, StringComparison.Ordinal));

    /// <summary>The controller hides secrets too, but cannot know one that was cut off on its way.</summary>
    public string Hide(string text) =>
        Secrets()
            .OrderByDescending(secret => secret.Length)
            .Aggregate(text, (hidden, secret) => hidden.Replace(secret, Mask, StringComparison.Ordinal));

    /// <summary>Escapes a value for a web address, unless it is a whole address and stands at the start.</summary>
    private static string? InAddress(string? value, int at)
    {
        if (value is null)
            return null;

        var isAddress = Uri.TryCreate(value, UriKind.Absolute, out var address) && address.Scheme is "http" or "https";
        return at == 0 && isAddress ? value : Uri.EscapeDataString(value);
    }

    private string Extract(string pattern, string text)
    {
        var match = Regex.Match(text, pattern, RegexOptions.None, PatternLimit);
        if (!match.Success)
            throw new InvalidOperationException($"remember.pattern '{pattern}' matches nothing in \"{Hide(text)}\"");

        // The pattern's first group, or the whole match if it has none.
        var group = match.Groups.Count > 1 ? 1 : 0;
        return match.Groups[group].Value;
    }

    private string? Recall(string name)
    {
        if (Own.TryGetValue(name, out var value))
            return value;

        var steps = work?.Workload.AllSteps() ?? [];
        var remembersValues = steps.Any(step => step.Remember is not null || step.Script is not null);
        if (remembersValues)
            throw new InvalidOperationException($"no step has remembered {{{name}}} yet");

        return null;
    }

    private IEnumerable<string> Secrets()
    {
        if (work?.Inputs is not { } inputs)
            return [];

        return inputs
            .Values.Where(input => input.Key.StartsWith(Placeholders.Secret, StringComparison.Ordinal))
            .SelectMany(input => input.Value);
    }

    /// <summary>The placeholders for the user and for places, which are filled in without escaping.</summary>
    private string? PlaceOf(string name) =>
        name switch
        {
            "user" => user,
            "folder" => folder,
            "intranet" => work?.Intranet?.Address ?? "",
            "intranet_key" => work?.Intranet?.Key ?? "",
            _ => null,
        };

    private string? Choose(string name)
    {
        if (work?.Workload.Choices?.GetValueOrDefault(name[Placeholders.Choice.Length..]) is not { } options)
            return null;
        if (!Own.ContainsKey(name))
            Own[name] = options[Random.Next(options.Count)];
        return Own[name];
    }
}
