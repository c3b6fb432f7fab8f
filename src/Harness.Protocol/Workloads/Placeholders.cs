using System.Text;

namespace Harness.Protocol.Workloads;

/// <summary>The names in braces that a step's texts may hold.</summary>
public static class Placeholders
{
    public const string SessionNumber = "session.number";
    public const string LoopNumber = "loop.number";

    // Each of these is followed by a name of the user's own.
    public const string Data = "data.";
    public const string LoopData = "loop_data.";
    public const string Secret = "secret.";
    public const string Choice = "choice.";
    public const string Value = "value.";

    /// <summary>In one pass, so that a value which looks like a placeholder stays as it is.</summary>
    /// <param name="valueOf">
    /// Gets a name and the place of its opening brace. Null leaves the braces as they are.
    /// </param>
    public static string Fill(string text, Func<string, int, string?> valueOf)
    {
        var filled = new StringBuilder();
        var done = 0;
        for (var close = text.IndexOf('}'); close >= 0; close = text.IndexOf('}', close + 1))
        {
            var open = text.LastIndexOf('{', close);
            if (open < done)
                continue;

            var name = text[(open + 1)..close];
            if (valueOf(name, open) is not { } value)
                continue;

            filled.Append(text, done, open - done).Append(value);
            done = close + 1;
        }

        return filled.Append(text, done, text.Length - done).ToString();
    }
}
