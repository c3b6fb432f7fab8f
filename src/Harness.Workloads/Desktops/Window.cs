namespace Harness.Workloads.Desktops;

internal enum WindowKind
{
    /// <summary>One with a frame, which can be an application's main window.</summary>
    Framed,
    Dialog,

    /// <summary>A splash screen, a tooltip, a palette or the like.</summary>
    Other,
}

/// <summary>A top-level window, as it was at one moment.</summary>
/// <param name="Owner">The window that it belongs to, as a dialog does to its main window; 0 for none.</param>
/// <param name="IsModal">Its owner takes no input while it is open.</param>
internal sealed record Window(
    nint Handle,
    int ProcessId,
    string Title,
    string Class,
    WindowKind Kind,
    nint Owner = 0,
    bool IsModal = false
)
{
    /// <summary>
    /// The class of Windows' standard dialogs. On Linux every dialog has it too, so that one workload serves both.
    /// </summary>
    public const string DialogClass = "#32770";

    /// <summary>X11 gives a restarted program the window numbers of the one before.</summary>
    public bool IsSameAs(Window other) => Handle == other.Handle && ProcessId == other.ProcessId;

    public bool Matches(string? titlePart, string? classPart) =>
        Captions.Holds(Title, titlePart) && Captions.Holds(Class, classPart);

    public override string ToString() =>
        Title.Length > 0 ? $"\"{Title}\"" : $"a window without a title (class {Class})";
}
