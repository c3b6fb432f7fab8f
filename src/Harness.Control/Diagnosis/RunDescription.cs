using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Control.Diagnosis;

/// <summary>What we would ask about a run first, as plain text.</summary>
internal static class RunDescription
{
    public static string Of(RunResult result)
    {
        var run = result.Run;
        string[] summary =
        [
            $"Answer: {result.Answer}",
            $"Started: {run.Started?.UtcDateTime:u}",
            $"Client: {run.Setup.Client}",
            $"Arguments: {string.Join(' ', run.Setup.Invocation)}",
        ];
        var findings = result.Findings.Select(finding =>
            $"{Say.Word(finding.Severity)} {finding.Id}: {finding.Message} {finding.Remedy}"
        );
        var settings = run.Setup.Settings.Select(setting => $"{setting.Key}: {setting.Value}");
        string[] sections =
        [
            Section(run.Simulated ? $"{run.Name} (simulated)" : run.Name, summary),
            Section("Findings", findings),
            Section("Sessions, with times from the start of the run", run.Sessions.Select(Describe)),
            .. run.Machines.Select(Describe),
            Section("Settings", settings),
        ];
        return string.Join('\n', sections);
    }

    private static string Section(string title, IEnumerable<string> lines)
    {
        var indented = lines.DefaultIfEmpty("none").Select(line => $"  {line}\n");
        return $"{title}\n{string.Concat(indented)}";
    }

    private static string Describe(Machine machine)
    {
        var facts = machine.Facts.Select(fact => $"{fact.Key}: {fact.Value}");
        var clock = $"clock ahead of the controller's: {machine.ClockOffsetMs:0} ms";
        return Section($"Facts of {machine.Name} ({Say.Word(machine.Role)})", facts.Append(clock));
    }

    private static string Describe(Session session)
    {
        (string Name, double? AtMs)[] stages =
        [
            ("launched", session.LaunchedMs),
            ("connected", session.ConnectedMs),
            ("checked in", session.StartedMs),
            ("ready", session.ReadyMs),
            (session.End is { } end ? Say.Word(end) : "", session.EndedMs),
        ];
        var reached = stages
            .Where(stage => stage.AtMs is not null)
            .Select(stage => $"{stage.Name} {stage.AtMs / 1000:0.0} s");
        var host = session.Host is null ? "" : $" on {session.Host}";
        var detail = session.Detail is null ? "" : $": {session.Detail}";
        return $"{session.Number} {session.User}{host}, {string.Join(", ", reached)}{detail}";
    }
}
