namespace Harness.Launching.Remote;

/// <summary>Keeps each notice until the controller has it.</summary>
internal sealed class NoticeQueue
{
    private const int MostNotices = 1000;

    /// <summary>NATS takes 1 MB in a message, and JSON can need six bytes for a character.</summary>
    private const int MostCharacters = 60_000;

    private readonly Queue<Notice> _notices = [];
    private long _count;

    public void Add(Notice notice)
    {
        lock (_notices)
        {
            _count++;
            _notices.Enqueue(notice with { Number = _count });
        }
    }

    /// <summary>Forgets the notices that have arrived, and gives as many of the others as fit into one reply.</summary>
    public List<Notice> After(long heard)
    {
        lock (_notices)
        {
            while (_notices.Count > 0 && _notices.Peek().Number <= heard)
                _notices.Dequeue();

            List<Notice> reply = [];
            var characters = 0;
            foreach (var notice in _notices)
            {
                reply.Add(notice);
                characters += $"{notice.LastWords}{notice.Problem}{notice.Exit?.Detail}".Length;
                if (reply.Count == MostNotices || characters > MostCharacters)
                    break;
            }
            return reply;
        }
    }
}
