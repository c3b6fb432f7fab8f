using Harness.Control.Yaml;
using Harness.Protocol.Workloads;

namespace Harness.Control.Scenarios;

/// <summary>Mistakes in desktop steps that no single value shows.</summary>
internal static class DesktopRules
{
    /// <summary>Typing is allowed this much longer than it takes at exactly its speed.</summary>
    private const double TypingAllowance = 1.2;

    public static string? KeysOf(Step step) => step.Keys?.Press ?? step.Dialog?.Press ?? step.Close?.Keys;

    public static IEnumerable<string> Check(Step step, Workload workload)
    {
        if (step.Until is not null && !step.HasDesktopAction())
            yield return "until goes with desktop steps. A browser step has wait_for.";
        if (ProblemWithKeys(KeysOf(step)) is { } problem)
            yield return problem;
        if (step.Type is { } type && TypingTime(type.Text, type.PerMinute) > step.Timeout)
            yield return "typing this text takes longer than the step's timeout. Split it, with a think step between.";
        if (step.Click?.IsControl() == false)
            yield return "click needs a control, name, id or type. To click a place in a window, use mouse.";
        if ((step.Click ?? step.Find ?? step.Mouse?.Over)?.Gone == true)
            yield return "gone goes with wait, assert and until.";
        if (step.Mouse is { } mouse && (mouse.Do == MouseGesture.Drag) != (mouse.To is not null))
            yield return "a drag needs 'to', and nothing else that the mouse does takes it.";
        if (step.Mouse is { Notches: not null, Do: not MouseGesture.Wheel })
            yield return "notches goes with 'do: wheel'.";

        var locators = step.Locators().Append(step.If?.AsLocator()).OfType<Locator>();
        var usesWin32 = workload.Driver is null or DesktopDriver.Win32;
        if (usesWin32 && locators.Any(NeedsAccessibility))
            yield return "a control's type or automation id needs `driver: flaui` in the workload, "
                + "or for Linux `driver: atspi`.";
    }

    public static IEnumerable<string> Check(KnownDialog dialog)
    {
        if (string.IsNullOrWhiteSpace(dialog.Window) && string.IsNullOrWhiteSpace(dialog.Class))
            yield return "a dialog to dismiss needs a part of its title (window) or of its class.";
        if (ProblemWithKeys(dialog.Keys) is { } problem)
            yield return problem;
    }

    private static TimeSpan TypingTime(string text, double perMinute) =>
        TimeSpan.FromMinutes(TypingAllowance * text.Length / perMinute);

    private static bool NeedsAccessibility(Locator locator) =>
        locator.Type is not null || locator.Id?.All(char.IsAsciiDigit) == false;

    private static string? ProblemWithKeys(string? keys)
    {
        if (keys is null || Keyboard.Parse(keys) is not null)
            return null;

        var names = Keyboard.Chords(keys).SelectMany(chord => chord);
        var unknown = names.FirstOrDefault(name => Keyboard.WindowsCode(name) == 0) ?? "";
        var nearest = unknown.Length > 1 ? Suggestions.Nearest(unknown, Keyboard.NamedKeys) : null;
        return nearest is null
            ? $"'{unknown}' is not a key. Keys are {Keyboard.Names}. For text, use type."
            : $"'{unknown}' is not a key. Did you mean '{nearest}'?";
    }
}
