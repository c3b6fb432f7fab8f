using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Workloads;
using Harness.Workloads.Desktops;

namespace Harness.Agent;

/// <summary>Runs each desktop step with each driver, on the user's own desktop and with the agent's own editor.</summary>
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
            Console.WriteLine($"{(passed ? "ok" : "FAILED"), -7}{line}");
        }

        foreach (var driver in Drivers())
        {
            var journal = new ConsoleJournal(step =>
                Show(
                    step.Outcome == Outcome.Ok,
                    $"{driver, -6}{step.Value, 7:0} ms  {step.Name}{(step.Detail is null ? "" : $": {step.Detail}")}"
                )
            );
            var work = new SessionWork(
                new() { Driver = driver, Steps = [.. Steps()] },
                new(),
                null,
                1,
                TimeSpan.FromMinutes(1)
            );
            using var user = new SimulatedUser(work, Environment.UserName, AgentProgram.Command(), journal);
            user.RunOnce(_ => { }, stop);
        }
        if (OperatingSystem.IsWindows())
            Show(KeyMarker.AnswersEachKey(), "the marker of the key-to-frame timer answers its keys");

        var failed = results.Count(passed => !passed);
        var lacksFlaui = OperatingSystem.IsWindows() && !HasFlaui;
        Console.WriteLine(
            $"{results.Count - failed} passed, {failed} failed{(lacksFlaui ? "; this agent was built without FlaUI" : "")}"
        );
        if (failed > 0)
            throw new IOException("The self-test failed. Keep the session's window open and in front while it runs.");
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

    private static IEnumerable<Step> Steps()
    {
        var editor = AgentProgram.StartEditor("{folder}");
        // Windows' dialog is in the user's language, but its Cancel button always has this number.
        var cancel = OperatingSystem.IsWindows()
            ? new Locator { Id = "2", Control = "Button" }
            : new Locator { Name = "Cancel" };
        var backspaces = string.Join(' ', "Café Tea".Select(_ => "backspace"));

        yield return new() { Name = "start the editor", Start = editor };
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
        yield return new()
        {
            Name = "close the editor",
            Close = new() { Program = editor.ProgramName() },
        };
        if (OperatingSystem.IsWindows())
        {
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
        yield return new() { Name = "start the editor again", Start = editor };
        yield return new()
        {
            Name = "choose File, Open",
            Menu = new() { Path = ["File", "Open"] },
            Until = Dialog,
        };
    }

    private static TypeText Slowly(string text) => new() { Text = text, PerMinute = 200 };

    private static TypeText Quickly(string text) => new() { Text = text, PerMinute = 1200 };
}
