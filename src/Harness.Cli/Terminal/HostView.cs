using Harness.Analysis.Findings;
using Harness.Control.Hypervisors;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Cli.Terminal;

internal static class HostView
{
    /// <param name="facts">This machine's facts, among which are its mitigations.</param>
    public static Reply Of(IReadOnlyDictionary<string, string> facts)
    {
        static bool IsMitigation(KeyValuePair<string, string> fact) =>
            fact.Key.StartsWith(Facts.Mitigation, StringComparison.Ordinal);

        var json = new
        {
            Name = Environment.MachineName,
            Facts = facts.Where(fact => !IsMitigation(fact)).ToDictionary(),
            Mitigations = facts
                .Where(IsMitigation)
                .ToDictionary(fact => fact.Key[Facts.Mitigation.Length..], fact => fact.Value),
        };
        var table = Table(facts.Select(fact => (fact.Key, fact.Value)));
        return new Reply(json, [Environment.MachineName, .. table]);
    }

    public static Reply Of(HostReport report)
    {
        var host = report.Host;
        List<(string Name, string Text)> rows = [.. host.Describe(), ("options", $"{host.Options}")];
        if (report.OriginalState is { } file)
            rows.Add(("earlier state", file));

        var title = host.InMaintenance ? $"{host.Name}, in maintenance mode" : host.Name;
        List<string> lines = [title, .. Table(rows)];
        if (report.Steps.Count > 0)
        {
            lines.Add("\nNothing was changed. Without --dry-run it would:");
            lines.AddRange(report.Steps.Select(step => $"  {step}"));
        }

        var hasError = report.Findings.Any(finding => finding.Severity == Severity.Error);
        return new Reply(report, lines, hasError ? ExitCodes.RunFailed : ExitCodes.Done)
        {
            Warnings = report.Findings.Select(RunSummary.Describe),
        };
    }

    /// <summary>Two columns without a head.</summary>
    private static IEnumerable<string> Table(IEnumerable<(string Name, string Text)> rows)
    {
        string[] emptyHead = ["", ""];
        var cells = rows.Select(row => new[] { row.Name, row.Text });
        return Columns.Align([emptyHead, .. cells]).Skip(1);
    }
}
