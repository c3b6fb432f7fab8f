using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>Controls that are windows of their own, and classic menus.</summary>
internal sealed class Win32Driver : IDesktopDriver
{
    public Control? Find(nint window, Locator locator) =>
        User32
            .VisibleWindows(window)
            .Find(control =>
                Desktop.Holds(User32.ClassOf(control), locator.Control)
                && (locator.Id is null || locator.Id == $"{User32.GetDlgCtrlID(control)}")
                && (locator.Name is null || IsCaption(User32.Contents(control), locator.Name))
            )
            is not 0
                and var found
            ? new Control(() => User32.Contents(found), () => Click(found))
            : null;

    public bool Choose(nint window, IReadOnlyList<string> path, ref int depth)
    {
        var (menu, command) = (User32.GetMenu(window), -1);
        foreach (var name in path)
        {
            var items = Enumerable
                .Range(0, Math.Max(0, User32.GetMenuItemCount(menu)))
                .Select(position => User32.MenuText(menu, position))
                .ToList();
            var position = items.FindIndex(item => IsCaption(item, name));
            if (position < 0)
            {
                throw new InvalidOperationException(
                    items.Count == 0
                        ? $"the window has no classic menu with '{name}'; use keys, or the flaui driver"
                        : $"the menu has no '{name}' among {string.Join(", ", items.Select(Plain))}"
                );
            }

            (command, menu) = (User32.GetMenuItemID(menu, position), User32.GetSubMenu(menu, position));
        }
        return menu == 0
            ? User32.PostMessageW(window, User32.Command, command, 0) != 0
            : throw new InvalidOperationException($"'{path[^1]}' is a menu, and no item of one");
    }

    public void Dispose() { }

    /// <summary>Without the mark of its access key, its dots and its shortcut.</summary>
    private static string Plain(string caption) => caption.Split('\t')[0].Replace("&", "").TrimEnd('.', '…', ' ');

    private static bool IsCaption(string caption, string name) =>
        Plain(caption).Equals(Plain(name), StringComparison.OrdinalIgnoreCase);

    /// <summary>Sent to the control itself, so that it cannot land on a window that covers it.</summary>
    private static unsafe void Click(nint control)
    {
        var sides = stackalloc int[4];
        if (User32.IsWindowEnabled(control) == 0 || User32.GetClientRect(control, sides) == 0)
            throw new InvalidOperationException("the control is disabled");
        var middle = (sides[2] / 2) | ((sides[3] / 2) << 16);
        _ = (
            User32.PostMessageW(control, User32.ButtonDown, 1, middle),
            User32.PostMessageW(control, User32.ButtonUp, 0, middle)
        );
    }
}
