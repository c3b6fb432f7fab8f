using Harness.Analysis.Findings;
using Harness.Control.Hypervisors;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Cli.Terminal;

internal static class HostView
{
    public static Reply Of(IReadOnlyDictionary<string, string> facts) =>
        new(
            new
            {
                Name = Environment.MachineName,
                Facts = facts
                    .Where(fact => !fact.Key.StartsWith(Facts.Mitigation, StringComparison.Ordinal))
                    .ToDictionary(),
                Mitigations = facts
                    .Where(fact => fact.Key.StartsWith(Facts.Mitigation, StringComparison.Ordinal))
                    .ToDictionary(fact => fact.Key[Facts.Mitigation.Length..], fact => fact.Value),
            },
            [Environment.MachineName, .. Table(facts.Select(fact => (fact.Key, fact.Value)))]
        );

    public static Reply Of(HostReport report) =>
        new(
            report,
            [
                report.Host.Name + (report.Host.InMaintenance ? ", in maintenance mode" : ""),
                .. Table([
                    .. report.Host.Describe(),
                    ("options", $"{report.Host.Options}"),
                    .. report.OriginalState is { } file ? [("earlier state", file)] : Array.Empty<(string, string)>(),
                ]),
                .. report.Steps.Count == 0
                    ? []
                    : report
                        .Steps.Select(step => $"  {step}")
                        .Prepend("\nNothing was changed. Without --dry-run it would:"),
            ],
            report.Findings.Any(finding => finding.Severity == Severity.Error) ? ExitCodes.RunFailed : ExitCodes.Done
        )
        {
            Warnings = report.Findings.Select(RunSummary.Describe),
        };

    private static IEnumerable<string> Table(IEnumerable<(string Name, string Text)> rows) =>
        Columns
            .Align([
                ["", ""],
                .. rows.Select(row => new[] { row.Name, row.Text }),
            ])
            .Skip(1);
}
