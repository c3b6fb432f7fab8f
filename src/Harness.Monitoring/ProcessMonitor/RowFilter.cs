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
            var wanted = filter
                .Processes.SelectMany(process =>
                    process.All(char.IsAsciiDigit)
                        ? [(Needs("PID", "--process"), process)]
                        : new[] { process, $"{process}.exe" }.Select(name => (Needs("Process Name", "--process"), name))
                )
                .ToList();
            _tests.Add(() =>
                wanted.Exists(each => rows[each.Item1].Equals(each.Item2, StringComparison.OrdinalIgnoreCase))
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
            _tests.Add(() =>
                (
                    clock.Now()
                    ?? throw file.Problem($"--from and --to need the time of each row. {clock.WhyNoTime()}", rows.Line)
                ).IsBetween(filter.From ?? TimeOnly.MinValue, filter.To ?? TimeOnly.MaxValue)
            );
        }
    }

    public bool Keeps() => _tests.Count == 0 || _tests.TrueForAll(test => test());
}
