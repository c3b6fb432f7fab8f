using Harness.Launching;
using Harness.Protocol;

namespace Harness.Tests;

internal static class Damage
{
    private static readonly string[] Junk =
    [
        "\"",
        ",",
        ";",
        "\n",
        "\r",
        "\\",
        "(",
        ")",
        ":",
        "-",
        "9999999999",
        "e999",
        "<",
        "&",
        "\0",
        "\uFFFF",
        " ",
        ".",
    ];

    /// <summary>Whatever is done to a text, it is read or refused, and nothing else is thrown.</summary>
    /// <param name="least">How many of the 300 cases must still be read, or the damage was too crude to test much.</param>
    public static void IsSurvived(string text, int least, Action<string> read)
    {
        var (random, taken) = (new Random(4), 0);
        for (var i = 0; i < 300; i++)
        {
            var damaged = Enumerable
                .Range(0, random.Next(1, 5))
                .Aggregate(text, (so, _) =>
                    random.Next(so.Length - 8) is var at && random.Next(2) == 0
                        ? so.Remove(at, random.Next(1, 8))
                        : so.Insert(at, Junk[random.Next(Junk.Length)])
                );
            var error = Record.Exception(() => read(damaged));
            Assert.True(error is null or BadInputException or LaunchException, $"{error}\n{damaged}");
            taken += error is null ? 1 : 0;
        }
        Assert.InRange(taken, least, 300);
    }
}
