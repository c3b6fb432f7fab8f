using System.CommandLine;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Cli.Options;

/// <summary>How other tools' exports are read.</summary>
internal sealed class ImportFlags
{
    private readonly Option<string[]> _counter = new("--counter")
    {
        Description = "Also read the columns with this text in their name. * matches any text.",
        HelpName = "TEXT",
    };
    private readonly Option<string[]> _column = new("--column")
    {
        Description = "Read a renamed or translated column under its usual name.",
        HelpName = "THEIRS=USUAL",
    };
    private readonly Option<string> _encoding = new("--encoding")
    {
        Description = "The encoding of files that are not UTF-8 and have no byte order mark, such as windows-1252.",
        HelpName = "NAME",
    };
    private readonly Option<string> _zone = new("--time-zone")
    {
        Description =
            "The time zone of times that have none, such as UTC or +02:00. "
            + "The default is this machine's time zone.",
        HelpName = "ZONE",
    };
    private readonly Option<string> _order = new Option<string>("--date-order")
    {
        Description = "Whether the day or the month comes first in dates such as 03/04/2026.",
    }.AcceptOnlyFromAmong("dmy", "mdy");
    private readonly Option<string[]> _process = new("--process")
    {
        Description = "From a Process Monitor trace, read only this process, by name or id.",
        HelpName = "NAME",
    };
    private readonly Option<string> _user = new("--user")
    {
        Description = "From a Process Monitor trace, read only this user's events.",
        HelpName = "NAME",
    };
    private readonly Option<double?> _session = NumberOption.Create(
        "--session",
        "From a Process Monitor trace, read only this Windows session.",
        0,
        1_000_000,
        whole: true
    );
    private readonly Option<string> _from = new("--from")
    {
        Description = "From a Process Monitor trace, read only events from this time of day on.",
        HelpName = "HH:MM:SS",
    };
    private readonly Option<string> _to = new("--to")
    {
        Description = "From a Process Monitor trace, read only events before this time of day.",
        HelpName = "HH:MM:SS",
    };

    public Option[] All => [_counter, _column, _encoding, _zone, _order, _process, _user, _session, _from, _to];

    public ImportOptions Options(ParseResult parsed) =>
        new()
        {
            Counters = parsed.GetValue(_counter) ?? [],
            Renamed = [.. (parsed.GetValue(_column) ?? []).Select(ReadRenaming)],
            Encoding = parsed.GetValue(_encoding) is { } encoding ? ImportOptions.EncodingNamed(encoding) : null,
            Zone = parsed.GetValue(_zone) is { } zone ? ImportOptions.ZoneNamed(zone) : null,
            DayFirst = parsed.GetValue(_order) is { } order ? order == "dmy" : null,
            Filter = new TraceFilter
            {
                Processes = parsed.GetValue(_process) ?? [],
                User = parsed.GetValue(_user),
                Session = (int?)parsed.GetValue(_session),
                From = Time(parsed, _from),
                To = Time(parsed, _to),
            },
        };

    private static (string Theirs, string Usual) ReadRenaming(string text)
    {
        var names = text.Split('=', 2, StringSplitOptions.TrimEntries);
        if (names.Length != 2 || names.Contains(""))
            throw new BadInputException("Write --column as THEIRS=USUAL, such as 'Anmeldedauer=Logon Duration'.");
        return (names[0], names[1]);
    }

    private static TimeOnly? Time(ParseResult parsed, Option<string> option)
    {
        if (parsed.GetValue(option) is not { } text)
            return null;
        if (TimeOnly.TryParse(text.Replace(',', '.'), out var time))
            return time;
        throw new BadInputException($"{option.Name} must be a time of day as the trace has it, such as 16:53:03.6.");
    }
}
