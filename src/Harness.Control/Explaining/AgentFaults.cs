using Harness.Analysis.Runs;
using Harness.Logging;
using Harness.Protocol.Messages;

namespace Harness.Control.Explaining;

/// <summary>The ways in which an agent ends that no load on its host explains.</summary>
internal static class AgentFaults
{
    private const int LongestQuote = 250;

    /// <param name="end">What to call such an end at this stage.</param>
    /// <returns>Null when the agent's log shows no such fault.</returns>
    public static Cause? Find(HostObservation observation, SessionEnd end)
    {
        if (observation.LastEntry is not { } entry)
            return null;

        var agent = $"its agent on {observation.Host.Name}";
        return entry.Kind switch
        {
            AgentLogKind.WrongCertificate => new(
                end,
                $"{agent} refused the controller's certificate, which is not the one that its settings pin",
                CauseRemedies.NewSettings
            ),
            AgentLogKind.WrongKey => new(
                end,
                $"{agent} has a key that is not this controller's",
                CauseRemedies.NewSettings
            ),
            AgentLogKind.BadSettings => new(
                end,
                $"{agent} could not read its settings file",
                CauseRemedies.NewSettings
            ),
            AgentLogKind.Unreachable => new(
                end,
                $"{agent} could not connect to the controller's port: {Quote(AfterFirstColon(entry.FirstLine))}",
                CauseRemedies.OpenPort
            ),
            AgentLogKind.BadReply => new(
                end,
                $"{agent} got an answer that it could not use ({Quote(entry.FirstLine)})",
                "See that controller.url leads to this controller with no proxy between, and read controller.log."
            ),
            AgentLogKind.NotExpected => new(
                end,
                $"{agent} was turned away by the controller that it reached ({Quote(entry.FirstLine)})",
                "See that the host's agent-settings.json names this controller, "
                    + "and that the scenario spells the account as the host does."
            ),
            // Without memory anything may crash, and that is the host's limit.
            AgentLogKind.Crashed when !observation.Host.IsShortOfMemory => Crash(
                end,
                observation.Host.Name,
                entry.FirstLine
            ),
            _ => null,
        };
    }

    public static Cause Crash(SessionEnd end, string? host, string error) =>
        new(end, $"its agent on {host} crashed with {Quote(error)}", CauseRemedies.Crash);

    /// <summary>The state of an agent that has no such fault, as a clause.</summary>
    public static string Standing(HostObservation observation)
    {
        var agent = $"its agent on {observation.Host.Name}";
        var isRunning = observation.Session is { HasAgent: true };
        return observation.LastEntry?.Kind switch
        {
            AgentLogKind.OutOfMemory => $"{agent} ran out of memory",
            AgentLogKind.Crashed => $"{agent} crashed while the host was short of memory",
            AgentLogKind.NoAnswer => $"{agent} got no answer from the controller in time",
            AgentLogKind.Stopped => $"{agent} was stopped by a logoff or a signal",
            AgentLogKind.RunOver or AgentLogKind.Finished => $"{agent} ended when the controller told it to",
            _ when isRunning => $"{agent} is still running",
            null => $"{agent} is gone, and left no log",
            _ => $"{agent} is gone and logged no reason, as when it is killed",
        };
    }

    private static string AfterFirstColon(string line) => line.Split(": ", count: 2)[^1];

    /// <summary>The first sentence of the text, without secrets. The log has the rest.</summary>
    private static string Quote(string text)
    {
        var sentence = Secrets.Hide(text).Split(". ")[0];
        return sentence[..Math.Min(sentence.Length, LongestQuote)].TrimEnd('.', ' ');
    }
}
