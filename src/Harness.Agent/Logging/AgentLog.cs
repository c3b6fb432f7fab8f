using System.Text;
using Harness.Protocol.Messages;

namespace Harness.Agent.Logging;

/// <summary>The agent's own small log. Writing never throws, and goes nowhere until a file is opened.</summary>
internal sealed class AgentLog(TimeProvider time)
{
    public const int MostBytes = 64 << 10;

    /// <summary>Short enough that a crash's trace leaves the start of its agent in the tail.</summary>
    private const int LongestText = 4000;

    private readonly object _gate = new();
    private string? _file;
    private (AgentLogKind Kind, string Text)? _last;
    private Exception? _lastCrash;

    /// <summary>The agent's key, which is masked in every entry.</summary>
    public string? Secret { get; set; }

    public static string Summary(Exception error)
    {
        var cause = error.GetBaseException();
        return $"{cause.GetType().Name}: {cause.Message.ReplaceLineEndings(" ").Trim()}";
    }

    public void Open(string? file) => _file = file;

    /// <summary>A failure that only repeats itself is written once.</summary>
    public void Write(AgentLogKind kind, string text)
    {
        lock (_gate)
        {
            if (_file is null || _last == (kind, text))
                return;

            _last = (kind, text);
            var safe = string.IsNullOrEmpty(Secret) ? text : text.Replace(Secret, "***", StringComparison.Ordinal);
            var entry = new AgentLogEntry(time.GetUtcNow(), kind, safe[..Math.Min(safe.Length, LongestText)]);
            try
            {
                Append(_file, Encoding.UTF8.GetBytes($"{entry}\n"));
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                // A session without a log is better than no session.
            }
        }
    }

    /// <summary>A fault is written once, however often it is caught and wrapped on its way out.</summary>
    public void Crash(Exception error)
    {
        var cause = error.GetBaseException();
        var previous = Interlocked.Exchange(ref _lastCrash, cause);
        if (previous == cause)
            return;

        var kind = cause is OutOfMemoryException ? AgentLogKind.OutOfMemory : AgentLogKind.Crashed;
        Write(kind, $"{Summary(error)}\n{error}");
    }

    private static void Append(string file, byte[] line)
    {
        using var stream = new FileStream(
            file,
            FileMode.OpenOrCreate,
            FileAccess.ReadWrite,
            FileShare.ReadWrite,
            bufferSize: 0
        );
        if (stream.Length + line.Length > MostBytes)
            CutDownToTail(stream);

        stream.Seek(0, SeekOrigin.End);
        stream.Write(line);
    }

    private static void CutDownToTail(FileStream stream)
    {
        var tail = new byte[AgentLogEntry.TailBytes];
        stream.Seek(-tail.Length, SeekOrigin.End);
        stream.ReadExactly(tail);

        var firstWholeLine = Array.IndexOf(tail, (byte)'\n') + 1;
        stream.SetLength(0);
        stream.Write(tail.AsSpan(firstWholeLine));
    }
}
