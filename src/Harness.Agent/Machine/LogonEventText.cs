using System.Text.RegularExpressions;
using Harness.Protocol.Windows;

namespace Harness.Agent.Machine;

/// <summary>Which events a monitor asks Windows for, and how much of each leaves the host.</summary>
internal static partial class LogonEventText
{
    /// <summary>
    /// Windows refuses a query with more than about 20 comparisons.
    /// This one reaches a minute back, since a run's first logon may begin before its monitor has joined.
    /// </summary>
    public static string Query(LogonLog log)
    {
        const string IsOfLastMinute = "TimeCreated[timediff(@SystemTime) <= 60000]";
        var ids = log.Ids.Select(range =>
            range.From == range.To ? $"EventID={range.From}" : $"(EventID>={range.From} and EventID<={range.To})"
        );
        var hasId = string.Join(" or ", ids);
        return $"*[System[Provider[@Name='{log.Provider}'] and ({hasId}) and {IsOfLastMinute}]]";
    }

    /// <returns>Null for the start of a program that is no part of a logon.</returns>
    public static string? ToSend(LogonLog log, string xml)
    {
        if (log.Source == LogSource.Security && !StartsLogonProgram(xml))
            return null;

        return Unwanted().Replace(xml, "");
    }

    private static bool StartsLogonProgram(string xml)
    {
        var program = NewProgram().Match(xml).Groups[1].Value;
        return LogonLog.Programs.Contains(program, StringComparer.OrdinalIgnoreCase);
    }

    [GeneratedRegex("""Name=['"]NewProcessName['"]>[^<]*\\([^<\\]*)<""")]
    private static partial Regex NewProgram();

    /// <summary>A command line may hold a password, and the lists of policies are long.</summary>
    [GeneratedRegex(
        """<Data Name=['"](CommandLine|ApplicableGPOList|DescriptionString)['"]>.*?</Data>""",
        RegexOptions.Singleline
    )]
    private static partial Regex Unwanted();
}
