using System.Runtime.InteropServices;
using System.Security;
using Harness.Protocol.Messages;

namespace Harness.Workloads;

internal static class Timing
{
    public static string Seconds(double ms) => ms < 10_000 ? $"{ms / 1000:0.#} s" : $"{ms / 1000:0} s";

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
        AgentEvent Ended(Outcome outcome, string? detail) =>
            new(kind, start, name, journal.NowMs - start, outcome, detail);
        try
        {
            work(limit);
            return Ended(Outcome.Ok, null);
        }
        catch (WaitTimedOutException error)
        {
            return Ended(Outcome.TimedOut, error.Message);
        }
        catch (OperationCanceledException)
        {
            return Ended(Outcome.TimedOut, $"it was not done after {Seconds(journal.NowMs - start)}");
        }
        catch (Exception error)
        {
            return Ended(Outcome.Failed, Explain(error));
        }
    }

    /// <summary>
    /// For work between steps. A failure must not end the session, and the next step meets and reports it.
    /// </summary>
    public static bool Succeeds(Action work)
    {
        try
        {
            work();
            return true;
        }
        catch (Exception)
        {
            return false;
        }
    }

    /// <summary>The message of an exception that no step is known to throw says little without its type.</summary>
    private static string Explain(Exception error) =>
        IsUsual(error) ? error.Message : $"an unexpected {error.GetType().Name}: {error.Message}";

    /// <summary>
    /// .NET turns E_NOTIMPL from Windows or Wine into an exception of its own, which is no ExternalException.
    /// </summary>
    private static bool IsUsual(Exception error) =>
        error
            is IOException
                or UnauthorizedAccessException
                or SecurityException
                or ExternalException
                or NotImplementedException
                or OutOfMemoryException
                or InvalidOperationException
                or ArgumentException;
}
