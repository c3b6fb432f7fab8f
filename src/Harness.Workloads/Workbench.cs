using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Workloads.Desktops;
using Harness.Workloads.Steps;

namespace Harness.Workloads;

/// <summary>What a session's steps share: its folder, its desktop, its browser and its registry key. Each is made when first needed.</summary>
internal sealed class Workbench(SessionWork work, SessionFolder folder) : IDisposable
{
    private const int MostScreenshots = 3;

    private Desktop? _desktop;
    private IBrowser? _browser;
    private OwnKey? _key;
    private int _screenshots;

    public bool HasBrowser => _browser is not null;

    private Desktop Desktop =>
        _desktop ??= OperatingSystem.IsWindows()
            ? new(
                work.Workload.Driver == DesktopDriver.Flaui
                    ? Load<IDesktopDriver>(Workload.FlauiLibrary, "UiaDriver", Workload.WithoutFlaui)
                    : new Win32Driver(),
                folder,
                new Random(work.Seed)
            )
            : throw new InvalidOperationException("desktop steps need Windows");

    public IStep For(Step step) =>
        step.Actions().Single() switch
        {
            (var kind, DesktopAction action) => new Shared(cancel =>
            {
                Desktop.Do(kind, action, cancel);
                if (step.Until is { } until)
                    Desktop.Do("wait", until, cancel);
            }),
            (_, BrowserAction action) => new Shared(cancel =>
                (_browser ?? throw new InvalidOperationException("no page is open")).Do(action, cancel)
            ),
            (_, UseRegistry action) => new Shared(cancel =>
            {
                if (!OperatingSystem.IsWindows())
                    throw new InvalidOperationException("registry steps need Windows");
                (_key ??= new OwnKey(Microsoft.Win32.Registry.CurrentUser)).Do(action.Do, action.Values, cancel);
            }),
            var (_, action) => IStep.For(action, folder),
        };

    public void OpenBrowser(CancellationToken cancel) =>
        _browser = Load<IBrowser>(
            "Harness.Web",
            "SessionBrowser",
            "The agent's folder lacks Harness.Web.dll. Copy the whole folder.",
            work.Workload.Browser,
            work.Intranet,
            (Func<string, string>)folder.Expand,
            cancel
        );

    /// <summary>After a step has failed, nothing is known of the state of what it was using, so that is closed.</summary>
    /// <returns>The file with a picture of it, if one was taken.</returns>
    public string? Recover(Step step)
    {
        var png = Path.Combine(folder.Root, $"failure-{_screenshots + 1}.png");
        var wanted = _screenshots < MostScreenshots;
        if (step.Browser is not null && _browser is not null)
        {
            if (wanted)
                _browser.SaveScreen(png);
            _browser.Dispose();
            _browser = null;
        }
        else if (step.Actions().Single().Action is DesktopAction && _desktop is { HasOpened: true })
        {
            if (wanted)
                Screen.Save(png);
            _desktop.CloseAll();
        }
        return File.Exists(png) && ++_screenshots > 0 ? png : null;
    }

    public void Dispose()
    {
        _desktop?.Dispose();
        _browser?.Dispose();
        if (OperatingSystem.IsWindows())
            _key?.Dispose();
    }

    private static T Load<T>(string library, string type, string ifAbsent, params object?[] arguments) =>
        (T)
            Activator.CreateInstance(
                Type.GetType($"{library}.{type}, {library}") ?? throw new InvalidOperationException(ifAbsent),
                System.Reflection.BindingFlags.DoNotWrapExceptions
                    | System.Reflection.BindingFlags.Instance
                    | System.Reflection.BindingFlags.Public,
                null,
                arguments,
                null
            )!;

    private sealed class Shared(Action<CancellationToken> run) : IStep
    {
        public void Run(CancellationToken cancel) => run(cancel);
    }
}
