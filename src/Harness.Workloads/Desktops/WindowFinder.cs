using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

internal sealed record LocatorMatch(Application Application, Window Window, Control? Control);

/// <summary>Finds what a <see cref="Locator"/> names, among the windows of the open applications.</summary>
internal sealed class WindowFinder(
    IWindowSystem system,
    Lazy<IDesktopDriver> driver,
    OpenApplications open,
    DialogWatch dialogs
)
{
    /// <summary>
    /// Searches only the windows that respond. A dialog in which the locator is found is an expected one from then on.
    /// </summary>
    public LocatorMatch? Find(Locator locator, IReadOnlyList<Window> windows)
    {
        foreach (var (application, window) in Candidates(locator, windows))
        {
            if (dialogs.IsBeingDismissed(window) || !system.Responds(window.Handle))
                continue;
            if (Match(locator, application, window) is not { } found)
                continue;

            dialogs.Claim(window);
            return found;
        }

        return null;
    }

    public bool IsSo(Locator locator, IReadOnlyList<Window> windows) =>
        locator.Gone ? IsGone(locator, windows) : Find(locator, windows) is not null;

    public static string Describe(Locator locator)
    {
        var named = locator.ToString();
        var what = named.Length > 0 ? named : "the window in use";
        return locator.Gone ? $"{what} to be gone" : what;
    }

    private bool IsGone(Locator locator, IReadOnlyList<Window> windows)
    {
        foreach (var (application, window) in Candidates(locator, windows))
        {
            // A window that hangs does not tell what it holds.
            var isUnknown = locator.IsControl() && !system.Responds(window.Handle);
            if (isUnknown || Match(locator, application, window) is not null)
                return false;
        }

        return true;
    }

    private IEnumerable<(Application Application, Window Window)> Candidates(
        Locator locator,
        IReadOnlyList<Window> windows
    )
    {
        // This fails at once when nothing is open, where a search would wait out the step's timeout.
        var current = open.Current;
        if (!locator.NamesWindow())
            return [(current, open.InUse(windows))];

        return from application in open.All
            from window in open.WindowsOf(application, windows)
            where window.Matches(locator.Window, locator.Class)
            select (application, window);
    }

    private LocatorMatch? Match(Locator locator, Application application, Window window)
    {
        var control = locator.IsControl() ? driver.Value.Find(window.Handle, locator) : null;
        if (locator.IsControl() && control is null)
            return null;
        if (locator.Text is { } text && !Captions.Holds(control?.Text() ?? window.Title, text))
            return null;

        return new LocatorMatch(application, window, control);
    }
}
