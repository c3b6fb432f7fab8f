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
        const int Cases = 300;
        var random = new Random(4);
        var taken = 0;
        for (var i = 0; i < Cases; i++)
        {
            var damaged = text;
            for (var edits = random.Next(1, 5); edits > 0; edits--)
                damaged = Edit(damaged, random);
            if (IsRead(damaged, read))
                taken++;
        }
        Assert.InRange(taken, least, Cases);
    }

    /// <summary>Fails the test if the text is neither read nor refused.</summary>
    /// <returns>False if it was refused.</returns>
    public static bool IsRead(string text, Action<string> read)
    {
        var error = Record.Exception(() => read(text));
        Assert.True(error is null or BadInputException or LaunchException, $"{error}\n{text}");
        return error is null;
    }

    private static string Edit(string text, Random random)
    {
        var at = random.Next(text.Length - 8);
        var removes = random.Next(2) == 0;
        return removes ? text.Remove(at, random.Next(1, 8)) : text.Insert(at, Junk[random.Next(Junk.Length)]);
    }
}
