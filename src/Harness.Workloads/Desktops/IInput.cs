using System.Drawing;
using System.Text;

namespace Harness.Workloads.Desktops;

internal enum PointerButton
{
    Left,
    Right,
}

/// <summary>Real keys and a real mouse, which go to whichever window is in front or under the pointer.</summary>
internal interface IInput
{
    /// <returns>False, with nothing sent, when that window is no longer in front.</returns>
    bool Type(Rune character, nint window);

    /// <param name="chord">The names of the keys that go down together.</param>
    /// <inheritdoc cref="Type"/>
    bool Press(IReadOnlyList<string> chord, nint window);

    void MoveTo(Point point);

    Point Pointer { get; }

    /// <summary>A click has yet to reach its window, and keys that were sent now would get there first.</summary>
    bool IsClickPending { get; }

    /// <summary>Sent as one piece, so that a busy host cannot turn a double click into two single ones.</summary>
    void Click(PointerButton button, int times);

    void ButtonDown(PointerButton button);

    void ButtonUp(PointerButton button);

    void TurnWheel(bool down);
}
