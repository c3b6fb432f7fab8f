using System.Diagnostics;
using System.Drawing;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>
/// Lists windows and controls with the driver that steps use, so that what it names is what they find.
/// It reads no field's contents.
/// </summary>
internal sealed class Inspector(IWindowSystem system, DesktopDriver? wanted) : IDisposable
{
    private const int MostControls = 2000;
    private const int LongestName = 80;

    /// <summary>The types of control that only arrange others.</summary>
    private static readonly string[] LayoutTypes = ["separator", "splitpane", "rootpane", "viewport", "menubar"];

    private readonly Lazy<IDesktopDriver> _driver = new(() => system.CreateDriver(wanted));

    public IEnumerable<InspectedWindow> Windows(string? titlePart) =>
        system
            .Windows()
            .Where(window =>
                window.Kind != WindowKind.Other && window.Title.Length > 0 && window.Matches(titlePart, null)
            )
            .Select(Inspect);

    public void Dispose()
    {
        if (_driver.IsValueCreated)
            _driver.Value.Dispose();
    }

    /// <summary>The locator with the fewest keys that finds this control first; null when there is none.</summary>
    /// <param name="earlier">The controls that a search comes to before this one.</param>
    internal static Locator? Shortest(Locator traits, IEnumerable<Locator> earlier)
    {
        var isNameUsable = traits.Name is { Length: > 0 and <= LongestName } name && !name.Any(char.IsControl);
        var kind = traits.Type is null ? new Locator { Control = traits.Control } : new Locator { Type = traits.Type };
        var choices = new List<Locator>();
        if (isNameUsable)
            choices.Add(kind with { Name = traits.Name });
        if (traits.Id is not null)
            choices.Add(kind with { Id = traits.Id });
        if (isNameUsable && traits.Id is not null)
            choices.Add(kind with { Name = traits.Name, Id = traits.Id });

        choices.Add(kind);
        return choices.Find(choice => choice.IsControl() && !earlier.Any(other => Finds(choice, other)));
    }

    private static bool Finds(Locator locator, Locator traits) =>
        Captions.Holds(traits.Control ?? "", locator.Control)
        && (locator.Type is null || locator.Type == traits.Type)
        && (locator.Id is null || locator.Id == traits.Id)
        && (locator.Name is null || Captions.AreSame(traits.Name ?? "", locator.Name));

    private static string? ProgramOf(Window window)
    {
        string? program = null;
        Timing.Succeeds(() =>
        {
            using var process = Process.GetProcessById(window.ProcessId);
            program = process.MainModule?.FileName;
        });
        return program;
    }

    private static Spot? MiddleOf(ListedControl control, Rectangle window)
    {
        var bounds = Rectangle.Empty;
        Timing.Succeeds(() => bounds = control.Bounds());
        var middle = new Point(bounds.X + (bounds.Width / 2), bounds.Y + (bounds.Height / 2));
        if (bounds.IsEmpty || !window.Contains(middle))
            return null;

        return new Spot
        {
            X = Math.Round((double)(middle.X - window.X) / window.Width, 3),
            Y = Math.Round((double)(middle.Y - window.Y) / window.Height, 3),
        };
    }

    private InspectedWindow Inspect(Window window)
    {
        var isDialog = window.Kind == WindowKind.Dialog;
        var found = new InspectedWindow(
            window.Title,
            window.Class,
            isDialog,
            ProgramOf(window),
            Controls: [],
            Problem: null
        );
        if (!system.Responds(window.Handle))
            return found with { Problem = "it does not respond" };

        try
        {
            var listed = _driver.Value.List(window.Handle);
            var controls = listed
                .Take(MostControls)
                .Select((control, i) => Name(control, listed.Take(i), window))
                .Where(control => !LayoutTypes.Contains(control.Traits.Type, StringComparer.OrdinalIgnoreCase));
            var problem = listed.Count > MostControls ? $"only the first {MostControls} controls are listed" : null;
            return found with { Controls = [.. controls], Problem = problem };
        }
        catch (Exception error) when (error is InvalidOperationException or WaitTimedOutException)
        {
            return found with { Problem = error.Message };
        }
    }

    private InspectedControl Name(ListedControl control, IEnumerable<ListedControl> earlier, Window window)
    {
        var locator = Shortest(control.Traits, earlier.Select(other => other.Traits));

        // A control that no locator finds can still be clicked by its place.
        var spot = locator is null ? MiddleOf(control, system.Bounds(window.Handle)) : null;
        return new(control.Traits, locator, spot);
    }
}
