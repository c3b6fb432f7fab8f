using System.Diagnostics.CodeAnalysis;
using Harness.Protocol.Workloads;

namespace Harness.Scripting;

/// <summary>The desktop steps. Each does what the step of its name does.</summary>
[SuppressMessage("Performance", "CA1822", Justification = "Scripts call these through Script.Desktop.")]
public sealed class ScriptDesktop
{
    internal ScriptDesktop() { }

    public void Start(
        string[] command,
        string? window = null,
        string? windowClass = null,
        string? process = null,
        string? folder = null
    )
    {
        if (command.Length == 0)
            throw new InvalidOperationException("Start needs a program");

        var start = new StartApplication
        {
            Command = command,
            Window = window,
            Class = windowClass,
            Process = process,
            Folder = folder,
        };
        Do(new() { Start = start });
    }

    public void Switch(string program) => Do(new() { Switch = new() { Program = program } });

    /// <param name="keys">The keys that answer the program's question about saving.</param>
    public void Close(string program, string? keys = null)
    {
        var close = new CloseApplication { Program = program, Keys = keys is null ? null : Checked(keys) };
        Do(new() { Close = close });
    }

    public void Find(Target target) => Do(new() { Find = target.AsLocator() });

    public void Click(Target control)
    {
        if (!control.AsLocator().IsControl())
            throw new InvalidOperationException("Click needs a Target with a Control, Name, Id or Type");

        Do(new() { Click = control.AsLocator() });
    }

    /// <param name="x">From 0 at the target's left edge to 1 at its right.</param>
    /// <param name="y">From 0 at its top to 1 at its bottom.</param>
    public void ClickAt(Target target, double x, double y) =>
        MouseOver(MouseGesture.Click, target, new() { X = x, Y = y });

    public void DoubleClick(Target target) => MouseOver(MouseGesture.DoubleClick, target);

    public void RightClick(Target target) => MouseOver(MouseGesture.RightClick, target);

    /// <summary>Turns the mouse wheel down, or up by a negative number.</summary>
    public void Wheel(int notches)
    {
        var mouse = new UseMouse { Do = MouseGesture.Wheel, Notches = notches };
        Do(new() { Mouse = mouse });
    }

    public void Type(string text, int perMinute = 300)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(perMinute);
        var typing = new TypeText { Text = text, PerMinute = perMinute };
        Do(new() { Type = typing });
    }

    /// <summary>Presses keys, written with spaces between them, such as "ctrl+s" or "alt h b".</summary>
    public void Keys(string keys) => Do(new() { Keys = new() { Press = Checked(keys) } });

    /// <summary>Presses the keys, and waits until a new dialog responds.</summary>
    public void Dialog(string keys) => Do(new() { Dialog = new() { Press = Checked(keys) } });

    public void Menu(params string[] path) => Do(new() { Menu = new() { Path = path } });

    public void Wait(Target target) => Do(new() { Wait = target.AsLocator() });

    public void WaitUntilGone(Target target) => Do(new() { Wait = target.AsLocator() with { Gone = true } });

    /// <summary>Whether it is there now, or comes within that time.</summary>
    public bool Has(Target target, double withinSeconds = 0) =>
        ScriptRuntime.Host.IsSo(target.AsCondition() with { Within = TimeSpan.FromSeconds(withinSeconds) });

    /// <summary>Waits for it, and gives a control's text or a window's title.</summary>
    public string Read(Target target) => ScriptRuntime.Host.Read(new() { Wait = target.AsLocator() });

    private static void Do(Step step) => ScriptRuntime.Host.Do(step);

    private static void MouseOver(MouseGesture gesture, Target target, Spot? at = null)
    {
        var mouse = new UseMouse
        {
            Do = gesture,
            Over = target.AsLocator(),
            At = at,
        };
        Do(new() { Mouse = mouse });
    }

    private static string Checked(string keys) =>
        Keyboard.Parse(keys) is null
            ? throw new InvalidOperationException($"'{keys}' has a name that is not a key. Keys are {Keyboard.Names}")
            : keys;
}
