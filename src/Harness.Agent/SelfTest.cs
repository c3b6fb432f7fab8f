using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Workloads;
using Harness.Workloads.Desktops;

namespace Harness.Agent;

/// <summary>Runs the desktop drivers on the user's own Windows, with Notepad.</summary>
internal static class SelfTest
{
    private const string Typed = "Café 42";

    private static readonly Locator Dialog = new() { Class = "#32770" };

    private static readonly Step[] Steps =
    [
        new()
        {
            Name = "start Notepad",
            Start = new() { Command = ["notepad"] },
        },
        new()
        {
            Name = "click its text",
            Click = new() { Control = "Edit" },
        },
        new()
        {
            Name = "type",
            Type = new() { Text = Typed, PerMinute = 1200 },
        },
        new()
        {
            Name = "read the text back",
            Assert = new() { Control = "Edit", Text = Typed },
        },
        new()
        {
            Name = "delete it with keys",
            Keys = new() { Press = string.Join(' ', Typed.Select(_ => "backspace")) },
            Until = new()
            {
                Control = "Edit",
                Text = Typed[..1],
                Gone = true,
            },
        },
        new()
        {
            Name = "open the file dialog with Ctrl+O",
            Dialog = new() { Press = "ctrl+o" },
        },
        new()
        {
            Name = "click its Cancel button",
            Click = new() { Id = "2", Control = "Button" },
            Until = Dialog with { Gone = true },
        },
        new()
        {
            Name = "close Notepad",
            Close = new() { Program = "notepad" },
        },
        new()
        {
            Name = "create registry values",
            Registry = new() { Do = RegistryWork.Create },
        },
        new()
        {
            Name = "enumerate them",
            Registry = new() { Do = RegistryWork.Enumerate },
        },
        new()
        {
            Name = "start Notepad again",
            Start = new() { Command = ["notepad"] },
        },
        new()
        {
            Name = "choose File, Open (English classic Notepad only)",
            Menu = new() { Path = ["File", "Open"] },
            Until = Dialog,
        },
    ];

    public static void Run(CancellationToken stop)
    {
        if (!OperatingSystem.IsWindows())
        {
            throw new BadInputException(
                "The self-test drives a Windows desktop. Run it in a session on a session host."
            );
        }

        var (passed, failed, hasFlaui) = (
            0,
            0,
            File.Exists(Path.Combine(AppContext.BaseDirectory, $"{Workload.FlauiLibrary}.dll"))
        );
        foreach (
            var driver in Enum.GetValues<DesktopDriver>().Where(driver => hasFlaui || driver == DesktopDriver.Win32)
        )
        {
            var journal = new ConsoleJournal(step =>
            {
                _ = step.Outcome == Outcome.Ok ? passed++ : failed++;
                Console.WriteLine(
                    $"{(step.Outcome == Outcome.Ok ? "ok" : "FAILED"), -7}{driver, -6}{step.Value, 7:0} ms  {step.Name}{(step.Detail is null ? "" : $": {step.Detail}")}"
                );
            });
            using var user = new SimulatedUser(
                new(new() { Driver = driver, Steps = Steps }, new(), null, 1, TimeSpan.FromMinutes(1)),
                Environment.UserName,
                SessionMode.OwnCommand(),
                journal
            );
            user.RunOnce(_ => { }, stop);
        }
        var answers = KeyMarker.AnswersEachKey();
        _ = answers ? passed++ : failed++;
        Console.WriteLine($"{(answers ? "ok" : "FAILED"), -7}the marker of the key-to-frame timer answers its keys");
        Console.WriteLine(
            $"{passed} passed, {failed} failed{(hasFlaui ? "" : "; this agent was built without FlaUI")}"
        );
        if (failed > 0)
            throw new IOException("The self-test failed. Keep the session's window open and in front while it runs.");
    }
}
