using System.CommandLine;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Cli.Options;

/// <summary>How other tools' exports are read.</summary>
internal sealed class ImportFlags
{
    private readonly Option<string[]> _counter = new("--counter")
    {
        Description = "Also read the columns whose name holds this. A star is anything.",
        HelpName = "TEXT",
    };
    private readonly Option<string[]> _column = new("--column")
    {
        Description = "A renamed or translated column, and its usual name.",
        HelpName = "THEIRS=USUAL",
    };
    private readonly Option<string> _encoding = new("--encoding")
    {
        Description = "Of files that are not UTF-8 and have no byte order mark, such as windows-1252.",
        HelpName = "NAME",
    };
    private readonly Option<string> _zone = new("--time-zone")
    {
        Description = "Of times that do not say theirs, such as UTC or +02:00. The default is this machine's.",
        HelpName = "ZONE",
    };
    private readonly Option<string> _order = new Option<string>("--date-order")
    {
        Description = "Of dates that can be read both ways.",
    }.AcceptOnlyFromAmong("dmy", "mdy");
    private readonly Option<string[]> _process = new("--process")
    {
        Description = "In a trace, only this process, by name or id.",
        HelpName = "NAME",
    };
    private readonly Option<string> _user = new("--user")
    {
        Description = "In a trace, only this user.",
        HelpName = "NAME",
    };
    private readonly Option<double?> _session = NumberOption.Create(
        "--session",
        "In a trace, only this Windows session.",
        0,
        1_000_000,
        whole: true
    );
    private readonly Option<string> _from = new("--from")
    {
        Description = "In a trace, only from this time of day on.",
        HelpName = "HH:MM:SS",
    };
    private readonly Option<string> _to = new("--to")
    {
        Description = "In a trace, only before this time of day.",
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
