using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Protocol.Settings;

namespace Harness.Protocol.Workloads;

/// <summary>
/// The agent shows a small marker in the top left corner of its screen. Each of three keys gives it a pair of colours
/// of its own, so the launcher can tell the frame that answers a key from every other.
/// </summary>
public sealed record KeyToFrame
{
    public const string Timer = "key-to-frame";

    /// <summary>The marker is two squares of this size, side by side.</summary>
    public const int Side = 16;

    public const int Keys = 3;

    [
        Description("How many sessions, from the first on, time key presses. The launcher decodes their screens."),
        Range(1, 1000),
        Shorthand
    ]
    public int Sessions { get; init; } = 3;

    [Description("The mean time between two key presses in a session."), Range(0.1, 3600)]
    public TimeSpan Every { get; init; } = TimeSpan.FromSeconds(5);

    [Description("The session waits this long before it answers, which tests the timer."), Range(0, 5)]
    public TimeSpan Delay { get; init; }

    public bool Covers(int session) => session > 0 && session <= Sessions;

    /// <summary>Blue, green or red, as 0xRRGGBB.</summary>
    public static int Colour(int key, int square) => 0xFF << (8 * ((key + square) % Keys));
}
