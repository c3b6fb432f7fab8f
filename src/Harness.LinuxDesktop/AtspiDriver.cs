using System.Drawing;
using Harness.Protocol.Workloads;
using Harness.Workloads;
using Harness.Workloads.Desktops;
using Tmds.DBus.Protocol;

namespace Harness.LinuxDesktop;

/// <summary>
/// Controls and menus by AT-SPI. It clicks with the real mouse where it can, because an action that opens a modal
/// dialog leaves GTK deaf to AT-SPI until that dialog closes.
/// </summary>
internal sealed class AtspiDriver : IDesktopDriver
{
    private static readonly TimeSpan AnswerLimit = TimeSpan.FromSeconds(20);

    private readonly X11WindowSystem _system;
    private readonly AtspiBus _bus;
    private readonly AtspiTree _tree;

    /// <summary>The menu that <see cref="Choose"/> opened last.</summary>
    private Accessible? _openMenu;

    public AtspiDriver(X11WindowSystem system)
    {
        _system = system;
        _bus = Await(AtspiBus.ConnectAsync());
        _tree = new AtspiTree(_bus);
    }

    public Control? Find(nint window, Locator locator)
    {
        if (Search(window, node => MatchesAsync(node, locator)) is not { } found)
            return null;

        return new Control(() => Await(TextOfAsync(found)), () => Click(found, window))
        {
            Bounds = () => Await(_bus.BoundsAsync(found)),
        };
    }

    public IReadOnlyList<ListedControl> List(nint window)
    {
        var frame = FrameOf(window);
        return frame is null ? [] : Await(_tree.DescribeAllAsync(frame, DescribeAsync));
    }

    public bool Choose(nint window, IReadOnlyList<string> path, ref int depth)
    {
        var menu = depth > 0 ? _openMenu : Search(window, IsMenuBarAsync);

        // A menu shows its items a moment after the click.
        var items = menu is null ? [] : Await(_tree.ShowingChildrenAsync([menu]));
        if (items.Count == 0)
            return false;

        var name = path[depth];
        var captions = Await(Task.WhenAll(items.Select(_bus.NameAsync)));
        var position = Array.FindIndex(captions, caption => Captions.AreSame(caption, name));
        if (position < 0)
            throw Captions.NoSuchMenuItem(name, captions);

        var isLast = depth + 1 == path.Count;
        if (isLast && Await(_bus.RoleAsync(items[position])) == "menu")
            throw Captions.NotAMenuItem(name);

        Click(items[position], window);
        _openMenu = items[position];
        depth++;
        return isLast;
    }

    public void Dispose() => _bus.Dispose();

    private static T Await<T>(Task<T> call)
    {
        try
        {
            return call.WaitAsync(AnswerLimit).GetAwaiter().GetResult();
        }
        catch (TimeoutException)
        {
            throw new WaitTimedOutException(
                $"the application did not answer AT-SPI within {AnswerLimit.TotalSeconds} s"
            );
        }
        catch (DBusExceptionBase error)
        {
            throw new InvalidOperationException($"AT-SPI failed: {error.Message}");
        }
    }

    /// <returns>The window as AT-SPI knows it; null while it does not.</returns>
    private Accessible? FrameOf(nint window) =>
        Await(_tree.FindWindowAsync(_system.Describe(window), _system.Bounds(window)));

    private Accessible? Search(nint window, Func<Accessible, Task<bool>> matches)
    {
        var frame = FrameOf(window);
        return frame is null ? null : Await(_tree.FindAsync(frame, matches));
    }

    /// <summary>LibreOffice has a second menu bar, of no height, behind that of GTK.</summary>
    private async Task<bool> IsMenuBarAsync(Accessible node) =>
        await _bus.RoleAsync(node) == "menu bar" && (await _bus.BoundsAsync(node)).Height > 0;

    /// <summary>
    /// The controls that LibreOffice draws itself give one place for the screen and the window, and it is a row off.
    /// </summary>
    private bool KnowsItsPlace(Accessible control, Rectangle onScreen, nint window) =>
        _system.Bounds(window).Location.IsEmpty || Await(_bus.BoundsInWindowAsync(control)) != onScreen;

    private async Task<bool> MatchesAsync(Accessible node, Locator locator)
    {
        if (locator.Name is { } name && !Captions.AreSame(await _bus.NameAsync(node), name))
            return false;
        if (locator.Id is { } id && await _bus.IdAsync(node) != id)
            return false;
        if (locator is { Control: null, Type: null })
            return true;

        var role = await _bus.RoleAsync(node);
        var hasType =
            locator.Type is null || AtspiRoles.TypeOf(role).Equals(locator.Type, StringComparison.OrdinalIgnoreCase);
        return hasType && Captions.Holds(AtspiRoles.ClassOf(role), locator.Control);
    }

    /// <returns>Null for a pane without a name, which only holds other controls.</returns>
    private async Task<ListedControl?> DescribeAsync(Accessible node)
    {
        var name = Captions.Plain(await _bus.NameAsync(node));
        var id = await _tree.IdOrNothingAsync(node);
        var traits = new Locator
        {
            Type = AtspiRoles.TypeOf(await _bus.RoleAsync(node)),
            Name = name.Length > 0 ? name : null,
            Id = id.Length > 0 ? id : null,
        };
        if (traits is { Type: "Pane", Name: null, Id: null })
            return null;

        return new ListedControl(traits, () => Await(_bus.BoundsAsync(node)));
    }

    /// <summary>A document has no text of its own, but that of the paragraphs which it shows.</summary>
    private async Task<string> TextOfAsync(Accessible node)
    {
        if (await _bus.TextAsync(node) is { } own)
            return own;

        var children = await _tree.ShowingChildrenAsync([node]);
        var texts = await Task.WhenAll(children.Select(_bus.TextAsync));
        return string.Join('\n', texts.OfType<string>().Prepend(await _bus.NameAsync(node)));
    }

    private void Click(Accessible control, nint window)
    {
        if (!Await(_bus.IsEnabledAsync(control)))
        {
            var name = Captions.Plain(Await(_bus.NameAsync(control)));
            throw new InvalidOperationException($"'{name}' is disabled");
        }

        var bounds = Await(_bus.BoundsAsync(control));
        if (!KnowsItsPlace(control, bounds, window))
        {
            var hasActed = Await(_bus.TryActAsync(control));
            if (hasActed)
                return;
        }

        var middle = new Point(bounds.X + (bounds.Width / 2), bounds.Y + (bounds.Height / 2));
        if (_system.ProcessAt(middle) != _system.Describe(window).ProcessId)
            throw new InvalidOperationException("the control is off the screen, or another program's window covers it");

        _system.Input.MoveTo(middle);
        _system.Input.Click(PointerButton.Left, times: 1);
    }
}
