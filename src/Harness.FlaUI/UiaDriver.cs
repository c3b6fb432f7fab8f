using System.Runtime.InteropServices;
using FlaUI.Core.AutomationElements;
using FlaUI.Core.Conditions;
using FlaUI.Core.Definitions;
using FlaUI.Core.Exceptions;
using FlaUI.Core.Input;
using FlaUI.UIA3;
using Harness.Protocol.Workloads;
using Harness.Workloads.Desktops;
using Harness.Workloads.Desktops.Windows;

namespace Harness.FlaUI;

/// <summary>
/// Elements by UI Automation.
/// It uses patterns and bare mouse events, because FlaUI's conveniences sleep and glide inside a timer.
/// </summary>
internal sealed class UiaDriver : IDesktopDriver
{
    private const int LongestText = 1 << 16;

    private readonly UIA3Automation _automation;

    public UiaDriver()
    {
        // UI Automation works in physical pixels. Without this, the mouse would miss in a session scaled above 100%.
        User32.SetProcessDPIAware();
        _automation = new UIA3Automation
        {
            ConnectionTimeout = TimeSpan.FromSeconds(5),
            TransactionTimeout = TimeSpan.FromSeconds(20),
        };
    }

    public Control? Find(nint window, Locator locator)
    {
        if (Search(window, locator) is not { } element)
            return null;

        return new Control(() => Guarded(() => TextOf(element)), () => Guarded(() => Click(element)))
        {
            Bounds = () => Guarded(() => element.BoundingRectangle),
        };
    }

    public IReadOnlyList<ListedControl> List(nint window) =>
        Guarded(() => Array.ConvertAll(_automation.FromHandle(window).FindAllDescendants(), Describe));

    public bool Choose(nint window, IReadOnlyList<string> path, ref int depth)
    {
        var isLast = depth + 1 == path.Count;
        var wanted = new Locator { Type = nameof(ControlType.MenuItem), Name = path[depth] };
        if (Search(window, wanted) is not { } item)
            return false;

        Guarded(() => isLast ? Click(item) : Expand(item));
        depth++;
        return isLast;
    }

    public void Dispose() => _automation.Dispose();

    private static bool IsAutomationError(Exception error) =>
        error
            is FlaUIException
                or ExternalException
                or InvalidOperationException
                or TimeoutException
                or System.NotSupportedException;

    private static T Guarded<T>(Func<T> act)
    {
        try
        {
            return act();
        }
        catch (Exception error) when (IsAutomationError(error))
        {
            throw new InvalidOperationException($"UI Automation failed: {error.Message}");
        }
    }

    private static ListedControl Describe(AutomationElement element)
    {
        static string? UnlessEmpty(string? text) => string.IsNullOrEmpty(text) ? null : text;

        var traits = new Locator
        {
            Type = element.Properties.ControlType.ValueOrDefault.ToString(),
            Name = UnlessEmpty(element.Properties.Name.ValueOrDefault),
            Id = UnlessEmpty(element.Properties.AutomationId.ValueOrDefault),
        };
        return new ListedControl(traits, () => Guarded(() => element.BoundingRectangle));
    }

    private static string TextOf(AutomationElement element) =>
        element.Patterns.Value.PatternOrDefault?.Value.ValueOrDefault
        ?? element.Patterns.Text.PatternOrDefault?.DocumentRange.GetText(LongestText)
        ?? element.Properties.Name.ValueOrDefault
        ?? "";

    private static bool Expand(AutomationElement element)
    {
        element.Patterns.ExpandCollapse.PatternOrDefault?.Expand();
        return element.Patterns.ExpandCollapse.IsSupported || Click(element);
    }

    /// <summary>
    /// Invoking a control that opens a modal dialog can block until that closes, so the mouse comes first.
    /// </summary>
    private static bool Click(AutomationElement element)
    {
        if (element.TryGetClickablePoint(out var point))
        {
            Mouse.Position = point;
            Mouse.Down(MouseButton.Left);
            Mouse.Up(MouseButton.Left);
        }
        else
        {
            element.Patterns.Invoke.Pattern.Invoke();
        }

        return true;
    }

    /// <summary>
    /// UI Automation names a classic menu item with its shortcut, and matches a part of a class only after Server 2016.
    /// </summary>
    private static bool Matches(AutomationElement element, Locator locator) =>
        (locator.Control is null || Captions.Holds(element.Properties.ClassName.ValueOrDefault ?? "", locator.Control))
        && (locator.Name is null || Captions.AreSame(element.Properties.Name.ValueOrDefault ?? "", locator.Name));

    private static ControlType TypeNamed(string type) =>
        Enum.TryParse<ControlType>(type, ignoreCase: true, out var known)
            ? known
            : throw new InvalidOperationException($"'{type}' is not a control type");

    private AutomationElement? Search(nint window, Locator locator)
    {
        var by = _automation.ConditionFactory;
        var type = locator.Type is null ? (ControlType?)null : TypeNamed(locator.Type);
        var namesMenuItem = type == ControlType.MenuItem;
        ConditionBase condition = TrueCondition.Default;
        if (locator.Id is { } id)
            condition = condition.And(by.ByAutomationId(id));
        if (type is { } wanted)
            condition = condition.And(by.ByControlType(wanted));
        if (locator.Name is { } name && !namesMenuItem)
            condition = condition.And(by.ByName(name, PropertyConditionFlags.IgnoreCase));

        try
        {
            var root = _automation.FromHandle(window);
            if (locator.Control is null && !namesMenuItem)
                return root.FindFirstDescendant(condition);

            return Array.Find(root.FindAllDescendants(condition), element => Matches(element, locator));
        }
        catch (Exception error) when (IsAutomationError(error))
        {
            // A window that is busy or closing is looked at again, until the step's own limit.
            return null;
        }
    }
}
