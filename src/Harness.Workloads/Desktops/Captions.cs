namespace Harness.Workloads.Desktops;

/// <summary>How every driver compares what a workload wrote with what is on the screen.</summary>
internal static class Captions
{
    /// <summary>Whether the text contains the part, in any letter case. A part that is null always matches.</summary>
    public static bool Holds(string text, string? part) =>
        part is null || text.Contains(part, StringComparison.OrdinalIgnoreCase);

    public static bool AreSame(string caption, string name) =>
        Plain(caption).Equals(Plain(name), StringComparison.OrdinalIgnoreCase);

    /// <summary>
    /// Without the mark of its access key, its dots and its shortcut: "&amp;Open...\tCtrl+O" is "Open".
    /// </summary>
    public static string Plain(string caption) => caption.Split('\t')[0].Replace("&", "").TrimEnd('.', '…', ' ');

    public static InvalidOperationException NotAMenuItem(string name) =>
        new($"'{name}' opens a menu. Add the item to choose from it");

    public static InvalidOperationException NoSuchMenuItem(string name, IEnumerable<string> captions)
    {
        var items = captions.Select(Plain).Where(item => item.Length > 0);
        return new($"the menu has no '{name}'. It has: {string.Join(", ", items)}");
    }
}
