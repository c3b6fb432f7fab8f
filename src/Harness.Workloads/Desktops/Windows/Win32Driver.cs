using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops.Windows;

/// <summary>Controls that are windows of their own, and classic menus.</summary>
internal sealed class Win32Driver : IDesktopDriver
{
    private const int MK_LBUTTON = 1;

    /// <summary>The id that a dialog gives to its labels.</summary>
    private const int NoId = 0xFFFF;

    private static readonly string[] FieldClasses = ["Edit", "Combo", "Memo", "TextBox", "Scintilla"];

    public Control? Find(nint window, Locator locator)
    {
        var found = User32.VisibleWindows(window).Find(control => Matches(control, locator));
        if (found == 0)
            return null;

        return new Control(() => User32.Contents(found), () => Click(found)) { Bounds = () => User32.Bounds(found) };
    }

    public IReadOnlyList<ListedControl> List(nint window) =>
        User32
            .VisibleWindows(window)
            .ConvertAll(control => new ListedControl(TraitsOf(control), () => User32.Bounds(control)));

    public bool Choose(nint window, IReadOnlyList<string> path, ref int depth)
    {
        var menu = User32.GetMenu(window);
        var command = -1;
        foreach (var name in path)
        {
            var items = ItemsOf(menu);
            if (items.Count == 0)
                throw new InvalidOperationException(
                    $"the window has no classic menu with '{name}'; use keys, or the flaui driver"
                );
            var position = items.FindIndex(item => Captions.AreSame(item, name));
            if (position < 0)
                throw Captions.NoSuchMenuItem(name, items);

            command = User32.GetMenuItemID(menu, position);
            menu = User32.GetSubMenu(menu, position);
        }

        if (menu != 0)
            throw Captions.NotAMenuItem(path[^1]);

        User32.PostMessageW(window, User32.WM_COMMAND, command, 0);
        return true;
    }

    public void Dispose() { }

    private static Locator TraitsOf(nint control)
    {
        var windowClass = User32.ClassOf(control);

        // A field's caption is what the user has typed into it.
        var isField = FieldClasses.Any(field => Captions.Holds(windowClass, field));
        var name = isField ? "" : Captions.Plain(User32.Contents(control));
        var id = User32.GetDlgCtrlID(control);

        // Windows Forms numbers a control by its handle, and ends its class with a part that changes too.
        var isForms = windowClass.StartsWith("WindowsForms", StringComparison.Ordinal);
        return new Locator
        {
            Control = isForms ? windowClass.Split('.').ElementAtOrDefault(1) : windowClass,
            Name = name.Length > 0 ? name : null,
            Id = id is > 0 and < NoId && id != control ? $"{id}" : null,
        };
    }

    private static bool Matches(nint control, Locator locator) =>
        Captions.Holds(User32.ClassOf(control), locator.Control)
        && (locator.Id is null || locator.Id == $"{User32.GetDlgCtrlID(control)}")
        && (locator.Name is null || Captions.AreSame(User32.Contents(control), locator.Name));

    private static List<string> ItemsOf(nint menu)
    {
        var count = Math.Max(0, User32.GetMenuItemCount(menu));
        return [.. Enumerable.Range(0, count).Select(position => User32.MenuText(menu, position))];
    }

    /// <summary>Sent to the control itself, so that it cannot land on a window that covers it.</summary>
    private static void Click(nint control)
    {
        if (!User32.IsWindowEnabled(control))
            throw new InvalidOperationException("the control is disabled");

        var size = User32.Bounds(control).Size;

        // A mouse message has x in the low word of its lParam, and y in the high word.
        var middle = (size.Width / 2) | ((size.Height / 2) << 16);
        User32.PostMessageW(control, User32.WM_LBUTTONDOWN, MK_LBUTTON, middle);
        User32.PostMessageW(control, User32.WM_LBUTTONUP, 0, middle);
    }
}
