using Harness.Control.Yaml;

namespace Harness.Control.Scenarios;

/// <summary>
/// Puts the steps of each included file in its place, before anything is checked. Each step keeps its own file and
/// line.
/// </summary>
internal sealed class Includes(SettingErrors errors)
{
    private const string Include = "include";
    private const string Steps = "steps";

    private static readonly string[] KeysWithSteps = ["setup", Steps, "teardown", "else", "repeat", "choose"];

    /// <summary>The files that are being read, the outermost first.</summary>
    private readonly List<string> _open = [];
    private int _filesRead;

    /// <param name="node">A workload, a step, or a list of steps or branches.</param>
    public Node Resolve(Node node) =>
        node switch
        {
            Sequence list => list with { Items = [.. list.Items.SelectMany(ResolveItem)] },
            Mapping mapping => mapping with { Entries = [.. mapping.Entries.Select(ResolveEntry)] },
            _ => node,
        };

    private Entry ResolveEntry(Entry entry) =>
        KeysWithSteps.Contains(entry.Key) ? entry with { Value = Resolve(entry.Value) } : entry;

    private IEnumerable<Node> ResolveItem(Node item)
    {
        var resolved = Resolve(item);
        if (resolved is not Mapping step || step[Include] is not Scalar { Text: not null } file)
            return [resolved];
        if (Read(file) is not { } included)
            return [];
        if (step.Entries.Count == 1)
            return included.Items;
        if (step[Steps] is not null)
            errors.Add(step.Origin, "a step has include or steps, not both.");
        // With keys beside it, such as a name or an if, it is one step that holds the others.
        return [step.Without(Include).With(new Entry(Steps, file.Origin, included))];
    }

    private Sequence? Read(Scalar named)
    {
        var path = Path.Combine(named.Origin.Source.Folder, named.Text!);
        _filesRead++;
        if (_filesRead > WorkloadRules.MostSteps)
            return Refuse(named, $"a workload may include at most {WorkloadRules.MostSteps} files.");
        if (NodeReader.ReadFile(path, errors, named.Origin) is not { } content)
            return null;
        if (_open.Contains(Path.GetFullPath(path)))
            return Refuse(named, $"{named.Text} includes itself.");

        // The file holds a bare list, or a list under the one key "steps".
        var steps = content is Mapping { Entries: [{ Key: Steps } only] } ? only.Value : content;
        if (steps is not Sequence { Items.Count: > 0 and <= WorkloadRules.MostSteps })
            return Refuse(
                named,
                $"{named.Text} must hold a list of 1 to {WorkloadRules.MostSteps} steps, and nothing else. "
                    + "Keys such as setup and data go in the workload."
            );

        _open.Add(Path.GetFullPath(path));
        var resolved = (Sequence)Resolve(steps);
        _open.RemoveAt(_open.Count - 1);
        return resolved;
    }

    private Sequence? Refuse(Scalar named, string message)
    {
        errors.Add(named.Origin, message);
        return null;
    }
}
