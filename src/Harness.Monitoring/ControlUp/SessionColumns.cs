using System.Text.RegularExpressions;
using Harness.Analysis.Logons;
using Harness.Monitoring.Csv;

namespace Harness.Monitoring.ControlUp;

/// <summary>
/// Reads a logon from a row of the Sessions view or of the Insights report. Durations are in seconds.
/// </summary>
internal sealed partial class SessionColumns(CsvStream rows)
{
    private readonly int? _total = rows.Column(View.LogonDuration);
    private readonly int? _other = rows.Column(View.InSeconds("Logon Duration - Other"));

    private readonly (string Phase, int? Column)[] _parts =
    [
        (PhaseNames.UserProfile, rows.Column(View.InSeconds("Profile Load Time", "UserProfileLoadTime"))),
        (
            PhaseNames.GroupPolicy,
            rows.Column(
                View.InSeconds("Group Policy Load Time", "GroupPolicyProccesingTime", "GroupPolicyProcessingTime")
            )
        ),
        (PhaseNames.Shell, rows.Column(View.InSeconds("Desktop Load Time", "ShellLoadTime"))),
    ];

    public int? Id { get; } = rows.Column("Session ID", "iSessionID", "ID");

    public bool HasDurations => _total is not null;

    public int? Time { get; } = rows.Column("Logon Time", "dtLoginTime", "Login Time");

    public IEnumerable<int> Durations => _parts.Select(part => part.Column).Append(_total).Append(_other).OfType<int>();

    /// <param name="seen">When the snapshot was taken.</param>
    /// <returns>Null while the logon has no duration.</returns>
    public Logon? Read(string user, string? host, NumberCells numbers, TimeCells times, DateTimeOffset? seen)
    {
        if (Ms(_total, numbers) is not { } total)
            return null;

        var phases = _parts
            .Select(part => Ms(part.Column, numbers) is { } ms ? new LogonPhase(part.Phase, ms) : null)
            .OfType<LogonPhase>()
            .ToList();
        var other = Ms(_other, numbers);
        var rest = Math.Max(0, total - phases.Sum(phase => phase.Ms));
        if (phases.Count > 0 || other is not null)
            phases.Add(new LogonPhase(PhaseNames.Unattributed, other ?? rest) { OwnMs = rest });

        var logonTime = rows.Text(Time);
        var started = logonTime is "" ? null : times.Read(logonTime);
        if (started is null && logonTime is not ("" or "N/A"))
            rows.Losses.Cell(rows.Line, rows.Names[Time!.Value]);

        var id = NumberText.Parse(rows.Text(Id).Replace(',', '.'), '.');
        int? session = id is >= 0 and < int.MaxValue ? (int)id : null;
        return new Logon(user, host, session, started ?? seen, total, phases)
        {
            Identity = started is null ? $"{total}" : $"{started:yyyy-MM-dd HH:mm}",
        };
    }

    private double? Ms(int? column, NumberCells numbers)
    {
        if (column is not { } at)
            return null;

        var cell = rows.Text(at);
        var ms =
            cell.Count(letter => letter == ':') == 2 && TimeSpan.TryParse(cell.Replace(',', '.'), out var span)
                ? span.TotalMilliseconds
                : Math.Round(1000 * numbers.Read(Seconds().Replace(cell, ""), at), 3);
        return ms > 0 ? ms : null;
    }

    [GeneratedRegex(@"(?<=[0-9]) *(s|sec|secs|seconds?)\.?$", RegexOptions.IgnoreCase)]
    private static partial Regex Seconds();
}
