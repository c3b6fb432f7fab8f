using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Counters;

/// <summary>A column of Perfmon or esxtop: <c>\\host\Group(instance)\Name</c>. Both the instance and the name may hold parentheses.</summary>
/// <param name="Source">As the file has it, without the host.</param>
internal sealed record CounterPath(int Column, string Host, string Group, string Instance, string Name, string Source)
{
    public static CounterPath? Parse(string text, int column, ImportOptions options)
    {
        // esxtop sometimes writes junk and a quote before a name.
        var path = text.IndexOf(@"\\", StringComparison.Ordinal) is >= 0 and var start
            ? text[start..].TrimEnd('"')
            : @"\\unnamed" + (text.StartsWith('\\') ? text : @"\" + text);
        var (afterHost, beforeName) = (path.IndexOf('\\', 2), path.LastIndexOf('\\'));
        if (afterHost < 0 || beforeName <= afterHost)
            return null;
        var middle = path[(afterHost + 1)..beforeName];
        var open = middle.EndsWith(')') ? middle.IndexOf('(') : -1;
        return new CounterPath(
            column,
            path[2..afterHost],
            options.Usual(open < 0 ? middle : middle[..open]),
            open < 0 ? "" : middle[(open + 1)..^1],
            options.Usual(path[(beforeName + 1)..]),
            path[(afterHost + 1)..]
        );
    }

    public bool Is(string group, string name) => In(group) && Name.Equals(name, StringComparison.OrdinalIgnoreCase);

    public bool In(string group) => Group.Equals(group, StringComparison.OrdinalIgnoreCase);

    public bool IsOf(string instance) => Instance.Equals(instance, StringComparison.OrdinalIgnoreCase);

    /// <summary>The name for this column and its like together.</summary>
    public string AnySource(string instance = "*") => $@"{Group}({instance})\{Name}";

    public Pick UnderOwnName(MachineRole role) =>
        Pick.One(
            new Series(Host, role, $@"{Group}\{Name}", Source, Instance is "" ? null : Instance) { Picked = true },
            Column
        );
}
