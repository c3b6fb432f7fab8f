using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Counters;

/// <summary>
/// A column of Perfmon or esxtop: <c>\\host\Group(instance)\Name</c>. Both the instance and the name may hold
/// parentheses.
/// </summary>
/// <param name="Source">As the file has it, without the host.</param>
internal sealed record CounterPath(int Column, string Host, string Group, string Instance, string Name, string Source)
{
    public static CounterPath? Parse(string text, int column, ImportOptions options) =>
        Split(text, column)?.Renamed(options);

    public bool Is(string group, string name) => In(group) && Name.Equals(name, StringComparison.OrdinalIgnoreCase);

    public bool In(string group) => Group.Equals(group, StringComparison.OrdinalIgnoreCase);

    public bool IsOf(string instance) => Instance.Equals(instance, StringComparison.OrdinalIgnoreCase);

    /// <summary>The name for this column and its like together.</summary>
    public string AnySource(string instance = "*") => $@"{Group}({instance})\{Name}";

    /// <summary>The name that all instances share.</summary>
    public string Kind => Instance is "" ? Source : AnySource();

    public ColumnMapping UnderOwnName(MachineRole role) =>
        ColumnMapping.One(
            new Series(Host, role, $@"{Group}\{Name}", Source, Instance is "" ? null : Instance) { Picked = true },
            Column
        );

    private static CounterPath? Split(string text, int column)
    {
        // esxtop sometimes writes junk and a quote before a name.
        var start = text.IndexOf(@"\\", StringComparison.Ordinal);
        var path = start >= 0 ? text[start..].TrimEnd('"') : $@"\\unnamed\{text.TrimStart('\\')}";
        var afterHost = path.IndexOf('\\', 2);
        var beforeName = path.LastIndexOf('\\');
        if (afterHost < 0 || beforeName <= afterHost)
            return null;

        var middle = path[(afterHost + 1)..beforeName];
        var open = middle.EndsWith(')') ? middle.IndexOf('(') : -1;
        return new CounterPath(
            column,
            path[2..afterHost],
            open < 0 ? middle : middle[..open],
            open < 0 ? "" : middle[(open + 1)..^1],
            path[(beforeName + 1)..],
            path[(afterHost + 1)..]
        );
    }

    /// <summary>Applies --column: to the whole path, with or without host and instance, or else to its parts.</summary>
    private CounterPath Renamed(ImportOptions options)
    {
        if (options.Renamed.Count == 0)
            return this;

        var usual = options.Renaming($@"\\{Host}\{Source}")
            ?? options.Renaming(Source)
            ?? options.Renaming(AnySource());
        if (usual is null || Split(usual, Column) is not { } path)
            return this with { Group = options.UsualName(Group), Name = usual ?? options.UsualName(Name) };
        return this with
        {
            Group = path.Group,
            Instance = path.Instance is "" or "*" ? Instance : path.Instance,
            Name = path.Name,
        };
    }
}
