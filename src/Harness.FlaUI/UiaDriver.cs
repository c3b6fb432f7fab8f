using System.Runtime.InteropServices;
using FlaUI.Core.AutomationElements;
using FlaUI.Core.Conditions;
using FlaUI.Core.Definitions;
using FlaUI.Core.Exceptions;
using FlaUI.Core.Input;
using FlaUI.UIA3;
using Harness.Protocol.Workloads;
using Harness.Workloads.Desktops;

namespace Harness.FlaUI;

/// <summary>Elements by UI Automation. It uses patterns and bare mouse events, because FlaUI's conveniences sleep and glide inside a timer.</summary>
internal sealed class UiaDriver : IDesktopDriver
{
    private readonly UIA3Automation _automation = new()
    {
        ConnectionTimeout = TimeSpan.FromSeconds(5),
        TransactionTimeout = TimeSpan.FromSeconds(20),
    };

    public Control? Find(nint window, Locator locator) =>
        Search(window, locator) is { } element
            ? new Control(() => Guarded(() => TextOf(element)), () => Guarded(() => Click(element)))
            : null;

    public bool Choose(nint window, IReadOnlyList<string> path, ref int depth)
    {
        var (name, isLast) = (path[depth], depth + 1 == path.Count);
        if (
            (
                Search(window, new() { Type = nameof(ControlType.MenuItem), Name = name })
                ?? Search(window, new() { Type = nameof(ControlType.MenuItem), Name = $"{name}..." })
            )
            is not { } item
        )
            return false;
        Guarded(() => isLast ? Click(item) : Expand(item));
        return ++depth == path.Count;
    }

    public void Dispose() => _automation.Dispose();

    private static bool IsAutomations(Exception error) =>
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
        catch (Exception error) when (IsAutomations(error))
        {
            throw new InvalidOperationException($"UI Automation failed: {error.Message}");
        }
    }

    private static string TextOf(AutomationElement element) =>
        element.Patterns.Value.PatternOrDefault?.Value.ValueOrDefault
        ?? element.Patterns.Text.PatternOrDefault?.DocumentRange.GetText(1 << 16)
        ?? element.Properties.Name.ValueOrDefault
        ?? "";

    private static bool Expand(AutomationElement element)
    {
        element.Patterns.ExpandCollapse.PatternOrDefault?.Expand();
        return element.Patterns.ExpandCollapse.IsSupported || Click(element);
    }

    /// <summary>Invoking a control that opens a modal dialog can block until that closes, so the mouse comes first.</summary>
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

    private AutomationElement? Search(nint window, Locator locator)
    {
        var by = _automation.ConditionFactory;
        ConditionBase?[] conditions =
        [
            locator.Id is { } id ? by.ByAutomationId(id) : null,
            locator.Name is { } name ? by.ByName(name, PropertyConditionFlags.IgnoreCase) : null,
            locator.Type is { } type
                ? by.ByControlType(
                    Enum.TryParse<ControlType>(type, ignoreCase: true, out var known)
                        ? known
                        : throw new InvalidOperationException($"'{type}' is no control type")
                )
                : null,
        ];
        var all = conditions
            .OfType<ConditionBase>()
            .Aggregate((ConditionBase)TrueCondition.Default, (so, next) => so.And(next));
        try
        {
            // Matching a part of a class takes a newer Windows than Server 2016, so that is done here.
            var root = _automation.FromHandle(window);
            return locator.Control is not { } part
                ? root.FindFirstDescendant(all)
                : Array.Find(root.FindAllDescendants(all), element =>
                    element.Properties.ClassName.ValueOrDefault?.Contains(part, StringComparison.OrdinalIgnoreCase)
                    == true
                );
        }
        catch (Exception error) when (IsAutomations(error))
        {
            // A window that is busy or closing is looked at again, until the step's own limit.
            return null;
        }
    }
}
