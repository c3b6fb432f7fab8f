namespace Harness.BadApp;

internal interface IToolkit
{
    /// <summary>Calls it many times a second, on the windows' thread, and also while a dialog is open.</summary>
    void Repeat(Action tick);

    /// <summary>Returns when it has gone again. It responds meanwhile.</summary>
    void ShowSplash(TimeSpan length);

    /// <param name="shown">Is called once the dialog is on the screen.</param>
    void ShowModalDialog(nint owner, string title, Action shown);

    bool TryTakeFocus(nint window);

    void Crash();
}
