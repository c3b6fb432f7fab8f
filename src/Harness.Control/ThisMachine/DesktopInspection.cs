using System.Text.Json;
using Harness.Analysis;
using Harness.Control.Yaml;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Control.ThisMachine;

/// <param name="Yaml">What names it in a step; null when only the mouse reaches it.</param>
/// <param name="Step">A whole step that clicks it; null when it is off the window.</param>
public sealed record NamedControl(string? Control, string? Type, string? Name, string? Id, string? Yaml, string? Step);

/// <param name="Start">A step that opens it; null for a dialog.</param>
public sealed record NamedWindow(
    string Title,
    string Class,
    string? Program,
    string Yaml,
    string? Start,
    IReadOnlyList<NamedControl> Controls,
    string? Problem
);

/// <summary>This desktop's windows and controls, each with the YAML that names it.</summary>
public sealed record DesktopInspection(DesktopDriver Driver, IReadOnlyList<NamedWindow> Windows)
{
    public static async Task<DesktopInspection> RunAsync(InspectOrder order, CancellationToken cancel)
    {
        if (!Display.IsPresent)
        {
            throw new BadInputException(
                "There is no desktop here (DISPLAY is not set). Run it in an X11 session, or on Windows."
            );
        }

        var driver = order.Driver ?? (OperatingSystem.IsWindows() ? DesktopDriver.Win32 : DesktopDriver.Atspi);
        var isLinuxDriver = driver == DesktopDriver.Atspi;
        var fitsThisSystem = OperatingSystem.IsWindows() ? !isLinuxDriver : isLinuxDriver;
        if (!fitsThisSystem)
            throw new BadInputException("On Windows the driver is win32 or flaui, and on Linux it is atspi.");

        var json = JsonSerializer.Serialize(order, Wire.Default.InspectOrder);
        var facts = await Errand.RunAsync("inspect", json, (_, _) => { }, cancel);
        var windows = facts.Select(fact => JsonSerializer.Deserialize(fact.Detail!, Wire.Default.InspectedWindow)!);
        return new(driver, [.. windows.Select(Name)]);
    }

    /// <summary>Lines that can be copied into a workload as they are.</summary>
    public IEnumerable<string> Lines()
    {
        var otherDriver = Driver == DesktopDriver.Win32 ? ", or try --driver flaui" : "";

        yield return $"driver: {Say.Word(Driver)}";
        yield return "steps:";
        foreach (var window in Windows)
        {
            yield return "";
            yield return $"  # {YamlText.OneLine($"{window.Title} (class {window.Class})")}";
            if (window.Start is not null)
                yield return $"  - {window.Start}";
            yield return $"  - find: {window.Yaml}";
            foreach (var control in window.Controls.Where(control => control.Step is not null))
            {
                var comment = control.Yaml is null ? $"  # {Describe(control)}" : "";
                yield return $"  - {control.Step}{comment}";
            }

            if (window.Problem is not null)
                yield return $"  # Its controls: {YamlText.OneLine(window.Problem.TrimEnd('.'))}.";
            else if (window.Controls.Count == 0)
                yield return $"  # This driver finds no controls in it. Use keys and mouse{otherDriver}.";
        }
    }

    private static string Describe(NamedControl control) =>
        YamlText.OneLine($"another {control.Type ?? control.Control} {control.Name}".TrimEnd());

    private static NamedWindow Name(InspectedWindow window)
    {
        var title = YamlText.Quote(window.Title);
        var start = window is { IsDialog: false, Program: { } program }
            ? $"start: {{ command: [{YamlText.Quote(program)}], window: {title} }}"
            : null;
        return new(
            window.Title,
            window.Class,
            window.Program,
            $"{{ window: {title} }}",
            start,
            [.. window.Controls.Select(Name)],
            window.Problem
        );
    }

    private static NamedControl Name(InspectedControl control)
    {
        var traits = control.Traits;
        var named = new NamedControl(traits.Control, traits.Type, traits.Name, traits.Id, null, null);
        if (control.Locator is { } locator)
        {
            var yaml = YamlText.Mapping(
                ("control", locator.Control),
                ("type", locator.Type),
                ("name", locator.Name),
                ("id", locator.Id)
            );
            return named with { Yaml = yaml, Step = $"click: {yaml}" };
        }

        if (control.Middle is not { } at)
            return named;
        return named with { Step = $"mouse: {{ do: click, at: {{ x: {at.X}, y: {at.Y} }} }}" };
    }
}
