namespace Harness.Agent.Editing;

/// <summary>
/// A small text editor with a menu and the system's Open dialog, for the probe and the self-test. Unlike Notepad it is
/// the same on every version of Windows, and on Linux. The probe times it, so any change needs a new probe version.
/// </summary>
internal static class Editor
{
    public const string Title = "vdi-harness editor";
    public const int Width = 640;
    public const int Height = 420;

    /// <summary>Returns when its window has been closed.</summary>
    /// <param name="folder">Where its Open dialog starts.</param>
    /// <param name="shown">Is called on the window's thread, with the window.</param>
    public static int Run(string folder, Action<nint>? shown = null)
    {
        if (!OperatingSystem.IsWindows())
            return GtkEditor.Run(folder, shown);

        // Windows' file dialog needs a single-threaded apartment.
        var thread = new Thread(() => Win32Editor.Run(folder, shown));
        thread.SetApartmentState(ApartmentState.STA);
        thread.Start();
        thread.Join();
        return 0;
    }

    public static string TextOf(string file)
    {
        try
        {
            return File.ReadAllText(file);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            return error.Message;
        }
    }
}
