namespace Harness.Control.Yaml;

/// <summary>A file, or a command-line option, that settings came from.</summary>
/// <param name="Folder">What its relative paths are relative to.</param>
internal sealed record Source(string Name, string Folder, IReadOnlyList<string> Lines);

/// <summary>Lines and columns count from 1. Line 0 is the source as a whole.</summary>
internal sealed record Origin(Source Source, int Line = 0, int Column = 0);

/// <summary>
/// Settings as they were written, each knowing where, so that overrides can be merged before anything is checked.
/// </summary>
internal abstract record Node(Origin Origin)
{
    /// <summary>Mappings merge key by key; anything else replaces what was there.</summary>
    public Node Merge(Node over)
    {
        if (this is not Mapping merged || over is not Mapping changes)
            return over;

        foreach (var entry in changes.Entries)
        {
            var value = merged[entry.Key]?.Merge(entry.Value) ?? entry.Value;
            merged = merged.With(entry with { Value = value });
        }
        return merged;
    }

    /// <summary>Puts a value at a path. A number in the path picks an item of a list, from 1.</summary>
    public Node Set(IReadOnlyList<string> path, Node value)
    {
        if (path.Count == 0)
            return value;

        var rest = path.Skip(1).ToList();
        if (this is Sequence list && int.TryParse(path[0], out var number) && number >= 1 && number <= list.Items.Count)
        {
            var items = list.Items.ToList();
            items[number - 1] = items[number - 1].Set(rest, value);
            return list with { Items = items };
        }

        var empty = new Mapping([], value.Origin);
        var mapping = this as Mapping ?? empty;
        var child = mapping[path[0]] ?? empty;
        return mapping.With(new Entry(path[0], value.Origin, child.Set(rest, value)));
    }
}

/// <param name="Text">Null for an empty value, which stands for the default.</param>
internal sealed record Scalar(string? Text, Origin Origin) : Node(Origin);

internal sealed record Sequence(IReadOnlyList<Node> Items, Origin Origin) : Node(Origin);

internal sealed record Entry(string Key, Origin KeyOrigin, Node Value);

internal sealed record Mapping(IReadOnlyList<Entry> Entries, Origin Origin) : Node(Origin)
{
    public Node? this[string key] => Entries.FirstOrDefault(entry => entry.Key == key)?.Value;

    public Mapping With(Entry entry) =>
        this with
        {
            Entries = this[entry.Key] is null
                ? [.. Entries, entry]
                : [.. Entries.Select(old => old.Key == entry.Key ? entry : old)],
        };

    /// <summary>With the keys of inner mappings joined by dots. Of two that are then alike, the later wins.</summary>
    public Mapping Flattened()
    {
        var flat = new Dictionary<string, Entry>();
        foreach (var entry in Entries)
        {
            var leaves = entry.Value is Mapping { Entries.Count: > 0 } inner
                ? inner.Flattened().Entries.Select(leaf => leaf with { Key = $"{entry.Key}.{leaf.Key}" })
                : [entry];
            foreach (var leaf in leaves)
                flat[leaf.Key] = leaf;
        }
        return this with { Entries = [.. flat.Values] };
    }

    public Mapping Without(string key) => this with { Entries = [.. Entries.Where(entry => entry.Key != key)] };
}
