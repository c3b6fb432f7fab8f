using System.Text;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops;

/// <summary>Typing and pressing keys. The focus is checked before each single key.</summary>
internal sealed class KeyboardSteps(
    IWindowSystem system,
    Focus focus,
    DialogWatch dialogs,
    DesktopWaiter waiter,
    Random random
)
{
    /// <summary>The keys that move about in a document, and open no dialog.</summary>
    private static readonly string[] Navigation =
    [
        "left",
        "right",
        "up",
        "down",
        "home",
        "end",
        "pageup",
        "pagedown",
        "tab",
        "backspace",
    ];

    public void Type(string text, int perMinute, CancellationToken cancel)
    {
        focus.TakeOnceItResponds(cancel);
        var meanGapMs = 60_000.0 / perMinute;
        foreach (var character in text.ReplaceLineEndings("\n").EnumerateRunes())
        {
            var target = focus.Send(window => Type(character, window), cancel);

            // In a dialog Enter is a command, where in a document it is only a new line.
            if (character.Value == '\n' && target.Kind == WindowKind.Dialog)
                dialogs.AwaitAnswer();

            system.Pause(meanGapMs * (0.5 + random.NextDouble()), cancel);
        }
    }

    public void Press(string keys, CancellationToken cancel)
    {
        var front = focus.TakeOnceItResponds(cancel);
        var chords = Keyboard.Chords(keys);

        // The chords after the one with the Windows key go to the shell, and not to the application.
        var shellChord = chords.FindIndex(chord => chord.Contains(Keyboard.WindowsKey));
        var ownCount = shellChord < 0 ? chords.Count : shellChord + 1;
        foreach (var chord in chords.Take(ownCount))
        {
            front = focus.Send(window => system.Input.Press(chord, window), cancel);
            if (!Navigation.Contains(chord[^1]))
                dialogs.AwaitAnswer();
        }

        foreach (var chord in chords.Skip(ownCount))
            PressInShell(chord, front, cancel);
    }

    private bool Type(Rune character, nint window) =>
        character.Value switch
        {
            '\n' => system.Input.Press(["enter"], window),
            '\t' => system.Input.Press(["tab"], window),
            _ => system.Input.Type(character, window),
        };

    /// <summary>
    /// What follows the Windows key in its step is meant for what the shell opens, such as the Start menu.
    /// </summary>
    private void PressInShell(string[] chord, Window left, CancellationToken cancel)
    {
        bool TryPress(IReadOnlyList<Window> _)
        {
            var front = system.Front;
            return front != 0 && front != left.Handle && system.Input.Press(chord, front);
        }

        waiter.Until("the Windows key to open something for the keys after it", TryPress, cancel);
    }
}
