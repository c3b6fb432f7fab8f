using System.Globalization;

namespace Harness.Protocol.Messages;

/// <summary>The names are written into the agent's log, which a later controller reads.</summary>
public enum AgentLogKind
{
    Started,
    CheckedIn,

    /// <summary>The controller has no session that waits for this user.</summary>
    NotExpected,

    /// <summary>The connection was refused, or the name has no address.</summary>
    Unreachable,

    /// <summary>The only failure to reach the controller that a slow host can cause.</summary>
    NoAnswer,
    WrongCertificate,
    WrongKey,
    BadSettings,

    /// <summary>The answer was an error, or was not a controller's.</summary>
    BadReply,
    RunOver,

    /// <summary>The controller answers again.</summary>
    Recovered,
    Crashed,
    OutOfMemory,

    /// <summary>A signal or the end of its session stopped it.</summary>
    Stopped,
    Finished,
    Note,
}

/// <summary>One entry of an agent's own log: a line, and for a crash the indented lines of its trace.</summary>
public sealed record AgentLogEntry(DateTimeOffset At, AgentLogKind Kind, string Text)
{
    /// <summary>How much of a log's end is kept when it is full, and is passed on by a monitor.</summary>
    public const int TailBytes = 16 << 10;

    private const string TimeFormat = "yyyy-MM-dd'T'HH:mm:ss.fff'Z'";

    public string FirstLine => Text.Split('\n')[0];

    /// <summary>Leaves out whatever is no entry, such as the cut line with which a tail begins.</summary>
    public static IReadOnlyList<AgentLogEntry> Parse(string log)
    {
        var entries = new List<AgentLogEntry>();
        foreach (var line in log.Split('\n'))
        {
            var printable = string.Concat(line.Where(letter => !char.IsControl(letter)));
            if (line.StartsWith('\t') && entries is [.., var last])
                entries[^1] = last with { Text = $"{last.Text}\n{printable}" };
            else if (ParseLine(printable) is { } entry)
                entries.Add(entry);
        }

        return entries;
    }

    public override string ToString()
    {
        var time = At.UtcDateTime.ToString(TimeFormat, CultureInfo.InvariantCulture);
        return $"{time} {Kind} {Text.ReplaceLineEndings("\n\t")}";
    }

    private static AgentLogEntry? ParseLine(string line)
    {
        if (line.Split(' ', 3) is not [var time, var name, var text])
            return null;

        var style = DateTimeStyles.AssumeUniversal;
        if (!DateTimeOffset.TryParseExact(time, TimeFormat, CultureInfo.InvariantCulture, style, out var at))
            return null;

        var kind = Enum.GetNames<AgentLogKind>().Contains(name) ? Enum.Parse<AgentLogKind>(name) : AgentLogKind.Note;
        return new AgentLogEntry(at, kind, text);
    }
}
