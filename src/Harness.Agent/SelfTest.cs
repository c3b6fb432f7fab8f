using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Workloads;
using Harness.Workloads.Desktops;

namespace Harness.Agent;

/// <summary>
/// Runs each desktop step with each driver, on the user's own desktop and with the agent's own editor.
/// </summary>
internal static class SelfTest
{
    private const string Typed = "Café 42";

    private static readonly Locator Text = new() { Control = "Edit" };
    private static readonly Locator Dialog = new() { Class = Window.DialogClass };

    /// <summary>
    /// Wine may put a mouse move between a click's press and release, which drags the selection's end to the pointer.
    /// Past the end of the line, that leaves the last word selected.
    /// </summary>
    private static readonly Spot PastLastWord = new() { X = 0.5, Y = 0.02 };

    private static bool HasFlaui => File.Exists(Path.Combine(AppContext.BaseDirectory, $"{Workload.FlauiLibrary}.dll"));

    public static void Run(CancellationToken stop)
    {
        RequireDesktop();
        var results = new List<bool>();
        void Show(bool passed, string line)
        {
            results.Add(passed);
            var verdict = passed ? "ok" : "FAILED";
            Console.WriteLine($"{verdict, -7}{line}");
        }

        foreach (var driver in Drivers())
            RunSteps(driver, step => Show(step.Outcome == Outcome.Ok, Describe(driver, step)), stop);
        if (OperatingSystem.IsWindows())
            Show(KeyMarker.AnswersEachKey(), "the marker of the key-to-frame timer answers its keys");

        var failed = results.Count(passed => !passed);
        var remark = OperatingSystem.IsWindows() && !HasFlaui ? "; this agent was built without FlaUI" : "";
        Console.WriteLine($"{results.Count - failed} passed, {failed} failed{remark}");
        if (failed > 0)
            throw new IOException("The self-test failed. Keep the session's window open and in front while it runs.");
    }

    private static void RunSteps(DesktopDriver driver, Action<AgentEvent> show, CancellationToken stop)
    {
        var workload = new Workload { Driver = driver, Steps = Steps() };
        var work = new SessionWork(
            workload,
            new Probe(),
            Baseline: null,
            Seed: 1,
            ProgressEvery: TimeSpan.FromMinutes(1)
        );
        using var user = new SimulatedUser(
            work,
            Environment.UserName,
            AgentProgram.Command(),
            new ConsoleJournal(show)
        );
        user.RunOnce(_ => { }, stop);
    }

    private static string Describe(DesktopDriver driver, AgentEvent step)
    {
        var line = $"{driver, -6}{step.Value, 7:0} ms  {step.Name}";
        return step.Detail is null ? line : $"{line}: {step.Detail}";
    }

    private static void RequireDesktop()
    {
        try
        {
            WindowSystems.Open().Dispose();
        }
        catch (InvalidOperationException error)
        {
            throw new BadInputException($"The self-test cannot run: {error.Message}.");
        }
    }

    private static DesktopDriver[] Drivers()
    {
        if (!OperatingSystem.IsWindows())
            return [DesktopDriver.Atspi];

        return HasFlaui ? [DesktopDriver.Win32, DesktopDriver.Flaui] : [DesktopDriver.Win32];
    }

    private static List<Step> Steps()
    {
        var editor = AgentProgram.StartEditor("{folder}");
        var start = new Step { Name = "start the editor", Start = editor };
        var close = new Step
        {
            Name = "close the editor",
            Close = new() { Program = editor.ProgramName() },
        };
        var menu = new Step
        {
            Name = "choose File, Open",
            Menu = new() { Path = ["File", "Open"] },
            Until = Dialog,
        };
        var startAgain = start with { Name = "start the editor again" };
        return [start, .. TypingSteps(), .. DialogSteps(), close, .. RegistrySteps(), startAgain, menu];
    }

    private static IEnumerable<Step> TypingSteps()
    {
        var backspaces = string.Join(' ', Enumerable.Repeat("backspace", "Café Tea".Length));

        yield return new() { Name = "click its text", Click = Text };

        // This takes over a second. GTK misses a double click that comes within the double-click time of another click.
        yield return new() { Name = "type", Type = Slowly(Typed) };
        yield return new() { Name = "read the text back", Assert = Text with { Text = Typed } };
        yield return new()
        {
            Name = "double-click the last word",
            Mouse = new()
            {
                Do = MouseGesture.DoubleClick,
                Over = Text,
                At = PastLastWord,
            },
        };
        yield return new()
        {
            Name = "type over it",
            Type = Quickly("Tea"),
            Until = Text with { Text = "42", Gone = true },
        };
        yield return new()
        {
            Name = "delete it all with keys",
            Keys = new() { Press = $"end {backspaces}" },
            Until = Text with { Text = "C", Gone = true },
        };
    }

    private static IEnumerable<Step> DialogSteps()
    {
        // Windows' dialog is in the user's language, but its Cancel button always has this number.
        const string IDCANCEL = "2";
        var cancel = OperatingSystem.IsWindows()
            ? new Locator { Id = IDCANCEL, Control = "Button" }
            : new Locator { Name = "Cancel" };

        yield return new()
        {
            Name = "open the file dialog with Ctrl+O",
            Dialog = new() { Press = "ctrl+o" },
        };
        yield return new()
        {
            Name = "click its Cancel button",
            Click = cancel,
            Until = Dialog with { Gone = true },
        };
    }

    private static IEnumerable<Step> RegistrySteps()
    {
        if (!OperatingSystem.IsWindows())
            yield break;

        yield return new()
        {
            Name = "create registry values",
            Registry = new() { Do = RegistryWork.Create },
        };
        yield return new()
        {
            Name = "enumerate them",
            Registry = new() { Do = RegistryWork.Enumerate },
        };
    }

    private static TypeText Slowly(string text) => new() { Text = text, PerMinute = 200 };

    private static TypeText Quickly(string text) => new() { Text = text, PerMinute = 1200 };
}
