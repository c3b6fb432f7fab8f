using Harness.Analysis.Imports;
using Harness.Analysis.Results;

namespace Harness.Analysis.Logons;

/// <summary>Says which logons a figure is of, and what became of the others.</summary>
public static class LogonAccount
{
    public static string Of(RunResult result)
    {
        var sessions = result.Run.Sessions;
        var ready = sessions.Count(session => session.LogonMs is not null);
        if (ready == sessions.Count)
            return $"Every session logged on: {ready:#,0} of {ready:#,0}.";

        var failed = sessions.Count(session => session is { LogonMs: null, FailedToLogOn: true });
        var others = sessions.Count - ready - failed;
        string?[] parts =
        [
            $"{ready:#,0} logged on",
            failed > 0 ? $"{failed:#,0} failed to log on" : null,
            others > 0 ? $"{others:#,0} had not become ready when the session or the run ended" : null,
        ];
        return $"Of {Say.Count(sessions.Count, "session")}, {Say.All(parts.OfType<string>())}. "
            + "Only those that logged on have a time.";
    }

    /// <returns>Null when no logon has phases.</returns>
    public static string? OfPhases(RunResult result)
    {
        var sessions = result.Run.Sessions;
        if (Spread.Of(sessions.Select(session => session.Breakdown?.TotalMs)) is not { } times)
            return null;

        var ready = sessions.Count(session => session.LogonMs is not null);
        string?[] others =
        [
            ready > times.Count ? $"{Say.Count(ready - times.Count, "logon")} had no events in the hosts' logs" : null,
            sessions.Count > ready ? $"{Say.Count(sessions.Count - ready, "session")} did not log on" : null,
        ];
        var of = $"{times.Count:#,0} of the {Say.Count(sessions.Count, "session")}";
        return $"The phases are those of {of}. Their logons took {Describe(times)}.{Rest(others)}";
    }

    /// <returns>Null when the exports hold no logon.</returns>
    public static string? Of(string configuration, ImportSet set)
    {
        if (set.Logons.Count == 0)
            return null;

        var all = Say.Count(set.Logons.Count, "logon");
        if (set.WholeLogonMs(set.Logons) is not { } times)
            return $"Of the {all} of {configuration}, none was recorded from its start to its end.";

        var left = set.Logons.Count - times.Count;
        var others = left > 0 ? $"{left:#,0} never finished or had no recorded start or end" : null;
        return $"In {configuration}, {times.Count:#,0} of {all} took {Describe(times)}.{Rest([others])}";
    }

    private static string Describe(Spread times) =>
        $"a mean of {Say.Time(times.Mean)} and a median of {Say.Time(times.Median)}";

    private static string Rest(string?[] others) =>
        others.Any(each => each is not null) ? $" Of the rest, {Say.All(others.OfType<string>())}." : "";
}
