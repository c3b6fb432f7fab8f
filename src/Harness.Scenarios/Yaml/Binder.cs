using System.Collections;

namespace Harness.Control.Yaml;

/// <summary>Fills settings records from nodes. After a mistake it leaves the default in place and goes on.</summary>
internal sealed class Binder(SettingErrors errors)
{
    private readonly Dictionary<string, Origin> _origins = [];
    private readonly HashSet<string> _rejected = [];
    private readonly HashSet<string> _optional = [];
    private readonly HashSet<string> _words = [];

    public T Bind<T>(Node root)
        where T : new() => (T?)Bind(root, typeof(T), null, "") ?? new T();

    /// <summary>Reports a broken rule at the nearest key that was written, unless it only follows from an earlier mistake.</summary>
    public void Report(string path, string message)
    {
        if (_rejected.Any(rejected => Within(path, rejected) || Within(rejected, path)))
            return;
        while (!_origins.ContainsKey(path))
            path = path[..Math.Max(0, path.LastIndexOf('.'))];
        errors.Add(_origins[path], message);
    }

    public bool IsValid(string path) => !_rejected.Any(rejected => Within(path, rejected));

    /// <summary>For a key whose mistake was reported elsewhere.</summary>
    public void Skip(string path) => _rejected.Add(path);

    /// <summary>For a required key that these settings can do without.</summary>
    public void MakeOptional(string path) => _optional.Add(path);

    /// <summary>Whether the key holds the word of its <see cref="OrWordAttribute"/>.</summary>
    public bool HoldsWord(string path) => _words.Contains(path);

    private static bool Within(string path, string parent) =>
        path == parent || parent.Length == 0 || path.StartsWith(parent + '.', StringComparison.Ordinal);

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
        if (value is not null)
        {
            return key.IsLocalPath
                ? Path.Combine(Path.GetFullPath(Path.Combine(node.Origin.Source.Folder, ".")), (string)value)
                : value;
        }

        var hint =
            node is Mapping && type == typeof(string) ? " Put quotes around a value that starts with {."
            : type.IsEnum && text is not null && Suggestions.Nearest(text, Scalars.Choices(type)) is { } nearest
                ? $" Did you mean '{nearest}'?"
            : "";
        var orWord = key.OrWord is null ? "" : $", or {key.OrWord}";
        return Reject(path, node.Origin, $"{path} must be {expected}{orWord}.{hint}");
    }

    private object? BindList(Node node, Type item, Key key, string path)
    {
        if (node is not Sequence { Items: [_, ..] items })
        {
            return Reject(
                path,
                node.Origin,
                $"{path} must be a list with at least one item{(item == typeof(string) ? ", such as [program, argument]" : "")}."
            );
        }

        var list = Array.CreateInstance(item, items.Count);
        for (var i = 0; i < items.Count; i++)
        {
            list.SetValue(
                Bind(items[i], item, key, Join(path, i + 1))
                    ?? (item == typeof(string) ? "" : Activator.CreateInstance(item)),
                i
            );
        }

        return list;
    }

    private object? BindDictionary(Node node, Type type, Key key, string path)
    {
        if (node is not Mapping mapping)
            return Reject(path, node.Origin, $"{path} must hold names, each with its value. {key.Description}");

        var dictionary = (IDictionary)
            Activator.CreateInstance(typeof(Dictionary<,>).MakeGenericType(typeof(string), type))!;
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
            return Reject(
                path,
                node.Origin,
                $"{(path.Length == 0 ? "the file" : path)} must hold keys with values, among: {string.Join(", ", names)}."
            );
        }

        var settings = Activator.CreateInstance(type)!;
        foreach (var (name, origin, value) in mapping.Entries)
        {
            if (keys.FirstOrDefault(key => key.Name == name) is not { } key)
            {
                // Under a password's key, a stray word may be the password itself.
                var which =
                    path.Length == 0 ? $"'{name}'"
                    : MayHoldSecret(path) ? $"in {path}"
                    : $"'{name}' in {path}";
                Reject(
                    Join(path, Suggestions.Nearest(name, names) ?? name),
                    origin,
                    $"unknown key {which}. {Suggestions.Hint(name, names)}"
                );
            }
            else if (value is not Scalar { Text: null } && Bind(value, key.Type, key, Join(path, name)) is { } bound)
            {
                key.Property.SetValue(settings, bound);
            }
        }
        foreach (var key in keys.Where(key => key.IsRequired && mapping[key.Name] is null or Scalar { Text: null }))
        {
            var missing = Join(path, key.Name);
            if (IsValid(missing) && !_optional.Contains(missing))
                Reject(missing, node.Origin, $"{missing} is missing. {key.Description}");
        }

        return settings;
    }

    private object? Reject(string path, Origin origin, string message)
    {
        _rejected.Add(path);
        errors.Add(origin, message);
        return null;
    }
}
