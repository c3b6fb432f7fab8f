using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.ProcessMonitor;

/// <summary>Applies a user's filter to the current row.</summary>
internal sealed class RowFilter
{
    private readonly List<Func<bool>> _tests = [];

    public RowFilter(ExportFile file, CsvStream rows, TraceClock clock)
    {
        var filter = file.Options.Filter;
        int Needs(string column, string option) =>
            rows.Column(column)
            ?? throw file.Problem(
                $"{option} needs the column '{column}'. In Process Monitor, add it under Options, Select Columns."
            );

        if (filter.Processes.Count > 0)
        {
            var wanted = new List<(int Column, string Text)>();
            foreach (var process in filter.Processes)
            {
                var isId = process.All(char.IsAsciiDigit);
                var column = Needs(isId ? "PID" : "Process Name", "--process");
                wanted.Add((column, process));
                if (!isId)
                    wanted.Add((column, $"{process}.exe"));
            }

            _tests.Add(() =>
                wanted.Exists(each => rows[each.Column].Equals(each.Text, StringComparison.OrdinalIgnoreCase))
            );
        }

        if (filter.User is { } user)
        {
            var column = Needs("User", "--user");
            var anyDomain = $@"\{user}";
            _tests.Add(() =>
                rows[column].Equals(user, StringComparison.OrdinalIgnoreCase)
                || rows[column].EndsWith(anyDomain, StringComparison.OrdinalIgnoreCase)
            );
        }

        if (filter.Session is { } session)
        {
            var column = Needs("Session", "--session");
            var number = $"{session}";
            _tests.Add(() => rows[column].SequenceEqual(number));
        }

        if (filter.From is not null || filter.To is not null)
        {
            Needs("Time of Day", "--from or --to");
            var from = filter.From ?? TimeOnly.MinValue;
            var to = filter.To ?? TimeOnly.MaxValue;
            TimeOnly Now() =>
                clock.Now()
                ?? throw file.Problem($"--from and --to need the time of each row. {clock.WhyNoTime()}", rows.Line);

            _tests.Add(() => Now().IsBetween(from, to));
        }
    }

    public bool Keeps() => _tests.Count == 0 || _tests.TrueForAll(test => test());
}
