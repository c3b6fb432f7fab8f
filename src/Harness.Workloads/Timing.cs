using System.Runtime.InteropServices;
using Harness.Protocol.Messages;

namespace Harness.Workloads;

internal static class Timing
{
    /// <summary>Runs work and says how it went. Cancellation, whatever its cause, reads as a timeout.</summary>
    public static AgentEvent Time(
        this IJournal journal,
        EventKind kind,
        string name,
        Action<CancellationToken> work,
        CancellationToken limit
    )
    {
        var start = journal.NowMs;
        var (outcome, detail) = (Outcome.Ok, (string?)null);
        try
        {
            work(limit);
        }
        catch (OperationCanceledException)
        {
            (outcome, detail) = (Outcome.TimedOut, "it passed its time limit");
        }
        // .NET turns E_NOTIMPL from Windows or Wine into an exception of its own, which is no ExternalException.
        catch (Exception error)
            when (error
                    is IOException
                        or UnauthorizedAccessException
                        or ExternalException
                        or NotImplementedException
                        or OutOfMemoryException
                        or InvalidOperationException
                        or ArgumentException
            )
        {
            (outcome, detail) = (Outcome.Failed, error.Message);
        }
        return new AgentEvent(kind, start, name, journal.NowMs - start, outcome, detail);
    }
}
