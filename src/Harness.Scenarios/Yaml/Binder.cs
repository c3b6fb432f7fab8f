using System.Collections;

namespace Harness.Control.Yaml;

/// <summary>Fills settings records from nodes. After a mistake it leaves the default in place and goes on.</summary>
internal sealed class Binder(SettingErrors errors)
{
    private readonly Dictionary<string, Origin> _origins = [];

    /// <summary>The keys that have a mistake. No rule about them, or about a key inside them, is reported.</summary>
    private readonly HashSet<string> _rejected = [];
    private readonly HashSet<string> _optional = [];
    private readonly HashSet<string> _words = [];

    public T Bind<T>(Node root)
        where T : new() => (T?)Bind(root, typeof(T), null, "") ?? new T();

    /// <summary>
    /// Reports a broken rule at the nearest key that was written, unless it only follows from an earlier mistake.
    /// </summary>
    public void Report(string path, string message)
    {
        if (_rejected.Any(rejected => IsWithin(path, rejected) || IsWithin(rejected, path)))
            return;
        while (!_origins.ContainsKey(path))
            path = ParentOf(path);
        errors.Add(_origins[path], message);
    }

    public bool IsValid(string path) => !_rejected.Any(rejected => IsWithin(path, rejected));

    /// <summary>For a key whose mistake was reported elsewhere.</summary>
    public void Skip(string path) => _rejected.Add(path);

    /// <summary>For a required key that these settings can do without.</summary>
    public void MakeOptional(string path) => _optional.Add(path);

    /// <summary>Whether the key holds the word of its <see cref="OrWordAttribute"/>.</summary>
    public bool HoldsWord(string path) => _words.Contains(path);

    private static bool IsWithin(string path, string parent) =>
        path == parent || parent.Length == 0 || path.StartsWith(parent + '.', StringComparison.Ordinal);

    private static string ParentOf(string path) => path[..Math.Max(0, path.LastIndexOf('.'))];

    private static bool MayHoldSecret(string path) =>
        path.EndsWith("password", StringComparison.Ordinal) || path.Contains(".secrets.", StringComparison.Ordinal);

    private static string Join(string path, object key) => path.Length == 0 ? $"{key}" : $"{path}.{key}";

    private object? Bind(Node node, Type type, Key? key, string path)
    {
        _origins[path] = node.Origin;
        if (Key.IsScalar(type))
            return BindScalar(node, type, key!, path);
        if (Key.ItemOf(type) is { } item)
            return BindList(node, item, key!, path);
        if (Key.ValueOf(type) is { } value)
            return BindDictionary(node, value, key!, path);
        return BindRecord(node, type, path);
    }

    private object? BindScalar(Node node, Type type, Key key, string path)
    {
        var text = (node as Scalar)?.Text;
        if (key.OrWord?.Equals(text?.Trim(), StringComparison.OrdinalIgnoreCase) == true)
        {
            _words.Add(path);
            return null;
        }

        var (value, expected) = Scalars.Parse(text, type, key);
        if (value is null)
        {
            var orWord = key.OrWord is null ? "" : $", or {key.OrWord}";
            return Reject(path, node.Origin, $"{path} must be {expected}{orWord}.{HintFor(node, type)}");
        }
        if (!key.IsLocalPath)
            return value;

        // A path is relative to the file that it was written in.
        var folder = Path.GetFullPath(Path.Combine(node.Origin.Source.Folder, "."));
        return Path.Combine(folder, (string)value);
    }

    /// <returns>A sentence with a space before it, or an empty text.</returns>
    private static string HintFor(Node node, Type type)
    {
        if (node is Mapping && type == typeof(string))
            return " Put quotes around a value that starts with {.";
        if (!type.IsEnum || node is not Scalar { Text: { } text })
            return "";

        var nearest = Suggestions.Nearest(text, Scalars.Choices(type));
        return nearest is null ? "" : $" Did you mean '{nearest}'?";
    }

    private object? BindList(Node node, Type itemType, Key key, string path)
    {
        var isOfTexts = itemType == typeof(string);
        if (node is not Sequence { Items: [_, ..] items })
        {
            var example = isOfTexts ? ", such as [program, argument]" : "";
            return Reject(path, node.Origin, $"{path} must be a list with at least one item{example}.");
        }

        var list = Array.CreateInstance(itemType, items.Count);
        for (var i = 0; i < items.Count; i++)
        {
            // An item with a mistake gets a default, so that later items keep their numbers.
            var item = Bind(items[i], itemType, key, Join(path, i + 1));
            item ??= isOfTexts ? "" : Activator.CreateInstance(itemType);
            list.SetValue(item, i);
        }
        return list;
    }

    private object? BindDictionary(Node node, Type type, Key key, string path)
    {
        if (node is not Mapping mapping)
            return Reject(path, node.Origin, $"{path} must hold names, each with its value. {key.Description}");

        var dictionaryType = typeof(Dictionary<,>).MakeGenericType(typeof(string), type);
        var dictionary = (IDictionary)Activator.CreateInstance(dictionaryType)!;

        // --set splits a name such as physical.cpu.utilization at its dots.
        var entries = Key.IsScalar(type) ? mapping.Flattened().Entries : mapping.Entries;
        foreach (var entry in entries.Where(entry => entry.Value is not Scalar { Text: null }))
        {
            var bound = Bind(entry.Value, type, key, Join(path, entry.Key));
            if (bound is not null)
                dictionary[entry.Key] = bound;
        }
        return dictionary;
    }

    private object? BindRecord(Node node, Type type, string path)
    {
        var keys = Key.Of(type);
        var names = keys.Select(key => key.Name).ToList();
        if (node is not Mapping && keys.FirstOrDefault(key => key.IsShorthand) is { } shorthand)
            node = new Mapping([new Entry(shorthand.Name, node.Origin, node)], node.Origin);
        if (node is not Mapping mapping)
        {
            var subject = path.Length == 0 ? "the file" : path;
            var allowed = string.Join(", ", names);
            return Reject(path, node.Origin, $"{subject} must hold keys with values, among: {allowed}.");
        }

        var settings = Activator.CreateInstance(type)!;
        foreach (var entry in mapping.Entries)
        {
            var key = keys.FirstOrDefault(each => each.Name == entry.Key);
            if (key is null)
                RejectUnknownKey(entry, names, path);
            else
                SetProperty(settings, key, entry.Value, Join(path, key.Name));
        }

        RejectMissingKeys(mapping, keys, path);
        return settings;
    }

    private void SetProperty(object settings, Key key, Node value, string path)
    {
        // An empty value stands for the default.
        if (value is Scalar { Text: null })
            return;

        var bound = Bind(value, key.Type, key, path);
        if (bound is not null)
            key.Property.SetValue(settings, bound);
    }

    private void RejectUnknownKey(Entry entry, List<string> names, string path)
    {
        // The key that was probably meant is rejected, so that it is not also reported as missing.
        var meant = Suggestions.Nearest(entry.Key, names) ?? entry.Key;
        var message = $"unknown key {DescribeKey(entry.Key, path)}. {Suggestions.Hint(entry.Key, names)}";
        Reject(Join(path, meant), entry.KeyOrigin, message);
    }

    private static string DescribeKey(string name, string path)
    {
        if (path.Length == 0)
            return $"'{name}'";

        // Under a password's key, a stray word may be the password itself.
        return MayHoldSecret(path) ? $"in {path}" : $"'{name}' in {path}";
    }

    private void RejectMissingKeys(Mapping mapping, IReadOnlyList<Key> keys, string path)
    {
        foreach (var key in keys.Where(key => key.IsRequired))
        {
            var keyPath = Join(path, key.Name);
            var isMissing = mapping[key.Name] is null or Scalar { Text: null };
            if (isMissing && IsValid(keyPath) && !_optional.Contains(keyPath))
                Reject(keyPath, mapping.Origin, $"{keyPath} is missing. {key.Description}");
        }
    }

    private object? Reject(string path, Origin origin, string message)
    {
        _rejected.Add(path);
        errors.Add(origin, message);
        return null;
    }
}
