using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using System.Text.Json.Serialization;
using Harness.Protocol.Messages;
using Harness.Protocol.Settings;

namespace Harness.Protocol.Workloads;

public enum DesktopDriver
{
    Win32 = 0,
    Flaui = 1,
    Atspi = 2,
}

/// <summary>An action that needs a desktop.</summary>
public abstract record DesktopAction : StepAction;

public sealed record StartApplication : DesktopAction
{
    [
        Description("The program and its arguments. Windows finds it as the Run dialog does, and Linux on PATH."),
        Required,
        Shorthand
    ]
    public IReadOnlyList<string> Command { get; init; } = [];

    [Description("A part of its window's title, which tells the window from a splash screen.")]
    public string? Window { get; init; }

    [Description("A part of its window's class, which is the same in every language.")]
    public string? Class { get; init; }

    [Description("The process that shows the window, if the command only starts another program.")]
    public string? Process { get; init; }

    [
        Description("Leave it open across loops. When it is open already, the step switches to it and is not timed."),
        NeedsAgent(AgentFeatures.OpenApplications),
        JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)
    ]
    public bool Keep { get; init; }

    [Description("Its working folder. The default is the session's own."), NeedsAgent(AgentFeatures.ControlFlow)]
    public string? Folder { get; init; }

    /// <summary>How close and switch steps name it.</summary>
    public string ProgramName() => NameOf(Command.Count > 0 ? Command[0] : "");

    public static string NameOf(string program) =>
        program.Split('\\', '/')[^1].ToLowerInvariant().Replace(".exe", "", StringComparison.Ordinal);
}

/// <summary>A window of an application that the session started, or a control in one.</summary>
public sealed record Locator : DesktopAction
{
    [Description("A part of the window's title. Without this and class, it is the window in use."), Shorthand]
    public string? Window { get; init; }

    [Description("A part of the window's class.")]
    public string? Class { get; init; }

    [Description("A part of the control's class, such as Edit or Button.")]
    public string? Control { get; init; }

    [Description("The control's whole name or caption.")]
    public string? Name { get; init; }

    [Description("The control's number; with the flaui or atspi driver, its automation id.")]
    public string? Id { get; init; }

    [Description("The control's type, such as TabItem. It needs the flaui or atspi driver.")]
    public string? Type { get; init; }

    [Description("Text that the control, or the window's title, must hold.")]
    public string? Text { get; init; }

    [Description("For wait, assert and until: it must not be there.")]
    public bool Gone { get; init; }

    public bool NamesWindow() => (Window ?? Class) is not null;

    public bool IsControl() => (Control ?? Name ?? Id ?? Type) is not null;

    public override string ToString()
    {
        (string Key, string? Value)[] traits =
        [
            ("window", Window),
            ("class", Class),
            ("control", Control),
            ("name", Name),
            ("id", Id),
            ("type", Type),
            ("text", Text),
        ];
        var given = traits.Where(trait => trait.Value is not null);
        return string.Join(", ", given.Select(trait => $"{trait.Key} '{trait.Value}'"));
    }
}

public sealed record TypeText : DesktopAction
{
    [Description("What to type."), Required, Shorthand]
    public string Text { get; init; } = "";

    [Description("Characters a minute, on average."), Range(10, 60_000)]
    public int PerMinute { get; init; } = 300;
}

public sealed record PressKeys : DesktopAction
{
    [Description("Keys with spaces between, such as 'ctrl+s' or 'alt h b'."), Required, Shorthand]
    public string Press { get; init; } = "";
}

public sealed record ChooseMenu : DesktopAction
{
    [Description("The menu and its item, such as [File, Open]."), Required, Shorthand]
    public IReadOnlyList<string> Path { get; init; } = [];
}

public sealed record CloseApplication : DesktopAction
{
    [Description("The program that a start step named, such as notepad."), Required, Shorthand]
    public string Program { get; init; } = "";

    [Description("Keys that answer its question about saving. Without them, the application is killed when it asks.")]
    public string? Keys { get; init; }
}

public sealed record SwitchApplication : DesktopAction
{
    [Description("The program that a start step named, such as winword."), Required, Shorthand]
    public string Program { get; init; } = "";
}

/// <summary>A dialog that an application may show by itself, such as a tip of the day.</summary>
public sealed record KnownDialog
{
    [Description("A part of its title."), Shorthand]
    public string? Window { get; init; }

    [Description("A part of its class, such as NUIDialog.")]
    public string? Class { get; init; }

    [Description("Keys that answer it. Without them it is asked to close.")]
    public string? Keys { get; init; }
}
