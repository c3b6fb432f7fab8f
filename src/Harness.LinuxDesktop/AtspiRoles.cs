namespace Harness.LinuxDesktop;

/// <summary>
/// What Windows calls a control of each role, so that <c>control</c> and <c>type</c> mean the same on both systems.
/// </summary>
internal static class AtspiRoles
{
    /// <summary>The Win32 class of such a control, followed by the role itself.</summary>
    public static string ClassOf(string role)
    {
        var windowsClass = role switch
        {
            "check box" or "radio button" => "Button",
            "label" => "Static",
            "list" or "list box" => "ListBox",
            _ => TypeOf(role),
        };
        return $"{windowsClass} {role}";
    }

    /// <summary>The control type that UI Automation would give. Most are the role without its spaces.</summary>
    public static string TypeOf(string role) =>
        role switch
        {
            "text" or "entry" or "password text" => "Edit",
            "push button" or "toggle button" => "Button",
            "label" or "static" => "Text",
            "menu" or "check menu item" or "radio menu item" => "MenuItem",
            "page tab" => "TabItem",
            "page tab list" => "Tab",
            "list box" => "List",
            "link" => "Hyperlink",
            "spin button" => "Spinner",
            "table cell" => "DataItem",
            "panel" or "filler" or "scroll pane" => "Pane",
            _ when role.StartsWith("document", StringComparison.Ordinal) => "Document",
            _ => role.Replace(" ", ""),
        };
}
