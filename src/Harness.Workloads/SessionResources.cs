using System.Runtime.CompilerServices;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Workloads.Desktops;
using Harness.Workloads.Scripts;
using Harness.Workloads.Steps;
using Microsoft.Win32;

namespace Harness.Workloads;

/// <summary>
/// What a session's steps share: its desktop, its browser and its registry key. Each is made when first needed.
/// </summary>
internal sealed class SessionResources(
    SessionWork work,
    SessionFolder folder,
    IJournal journal,
    Func<IWindowSystem> openWindowSystem
) : IDisposable
{
    /// <summary>The least time that the browser gets to start. A step's short timeout is meant for its page.</summary>
    public static readonly TimeSpan BrowserStartLimit = TimeSpan.FromSeconds(60);

    private readonly Screenshots _screenshots = new("failure", folder, journal);
    private IWindowSystem? _windowSystem;
    private Desktop? _desktop;
    private IBrowser? _browser;
    private TemporaryRegistryKey? _key;

    public event Action? BrowserStarted;

    /// <summary>Set when the session begins to work.</summary>
    public ScriptContext ForScripts { get; set; } = new((_, _) => { }, CancellationToken.None);

    /// <summary>When the timeout of the step that is being done passes.</summary>
    public double StepEndMs { get; set; }

    public bool HasBrowser => _browser is not null;

    /// <summary>Null until a desktop step has run.</summary>
    public Desktop? DesktopInUse => _desktop;

    public IWindowSystem WindowSystem() => _windowSystem ??= openWindowSystem();

    public Desktop Desktop() => _desktop ??= new Desktop(WindowSystem(), work.Workload, folder, journal, work.Seed);

    public IBrowser Browser() => _browser ?? throw new InvalidOperationException("no page is open");

    /// <summary>
    /// Makes the runner of a step. One that needs only the folder comes from <see cref="IStep.For"/>.
    /// </summary>
    public IStep For(Step step) =>
        step.Actions().Single().Action switch
        {
            DesktopAction => new DesktopStep(step, this, folder.Values),
            BrowserAction => new BrowserStep(step, this, folder.Values),
            UseRegistry action => new RegistryStep(action, this),
            RunScript script => ForScript(script),
            var action => IStep.For(action, folder),
        };

    /// <param name="step">With its placeholders filled in.</param>
    public void DoOnDesktop(Step step, CancellationToken cancel)
    {
        if (step.Type is { } type && folder.Values.HoldsSecret(type.Text))
            folder.Values.MayShowSecret = true;

        Desktop().Do(step, cancel);

        var hasGoneOn = step.Until is not null || step.Wait is not null || step.Close is not null;
        if (hasGoneOn)
            folder.Values.MayShowSecret = false;
    }

    /// <param name="action">With its placeholders filled in.</param>
    public void DoInBrowser(BrowserAction action, CancellationToken cancel)
    {
        if (action.Fill is not null && folder.Values.HoldsSecret(action.Text!))
            folder.Values.MayShowSecret = true;

        Browser().Do(action, cancel);
        if (action.WaitFor is not null)
            folder.Values.MayShowSecret = false;
    }

    /// <param name="condition">With its placeholders filled in.</param>
    public bool IsSo(Condition condition, CancellationToken cancel)
    {
        if (condition.Element is not null)
            return _browser?.IsSo(condition, cancel) ?? condition.Gone;

        return _desktop is { HasOpenApplications: true }
            ? _desktop.IsSo(condition.AsLocator(), condition.Within, cancel)
            : condition.Gone;
    }

    public void OpenBrowser(CancellationToken cancel)
    {
        BrowserPackage.Require();
        Func<string, bool> holdsSecret = folder.Values.HoldsSecret;
        Func<double> msLeft = () => StepEndMs - journal.NowMs;
        _browser = OptionalLibrary.Create<IBrowser>(
            "Harness.Web",
            "SessionBrowser",
            [work, folder.Root, holdsSecret, msLeft, cancel]
        );
        BrowserStarted?.Invoke();
    }

    /// <returns>The failure, with the place of its screenshot if one was taken.</returns>
    public AgentEvent AttachScreenshot(AgentEvent failure, SessionParts parts)
    {
        if (parts.HasFlag(SessionParts.Desktop) && _desktop is { HasOpenApplications: true })
            return _screenshots.AttachTo(failure, WindowSystem().SaveScreen);
        if (parts.HasFlag(SessionParts.Browser) && _browser is not null)
            return _screenshots.AttachTo(failure, _browser.SaveScreen, masksSecrets: true);

        return failure;
    }

    public void Close(SessionParts parts)
    {
        if (parts.HasFlag(SessionParts.Browser) && _browser is not null)
        {
            Timing.Succeeds(_browser.Dispose);
            _browser = null;
        }

        if (parts.HasFlag(SessionParts.Desktop) && _desktop is { HasOpenApplications: true })
        {
            Timing.Succeeds(_desktop.CloseAll);
            folder.Values.MayShowSecret = false;
        }
    }

    public void Dispose()
    {
        IDisposable?[] held = [_desktop, _windowSystem, _browser, _key];
        foreach (var resource in held.OfType<IDisposable>())
            Timing.Succeeds(resource.Dispose);
    }

    /// <summary>A method of its own, so that only a session with a script loads their library.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private ScriptStep ForScript(RunScript script) => new(script.File, work.Inputs, this, folder, journal);

    private void UseRegistry(UseRegistry action, CancellationToken cancel)
    {
        if (!OperatingSystem.IsWindows())
            throw new InvalidOperationException("registry steps need Windows");

        _key ??= new TemporaryRegistryKey(Registry.CurrentUser);
        _key.Do(action.Do, action.Values, cancel);
    }

    private sealed class RegistryStep(UseRegistry action, SessionResources resources) : IStep
    {
        public void Run(CancellationToken cancel) => resources.UseRegistry(action, cancel);
    }
}
