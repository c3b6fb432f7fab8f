using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Comparisons;

/// <summary>Takes user and host names out of results. Free text could hold any name, so it goes whole.</summary>
public sealed class Anonymity
{
    private const string Hidden = "the details are hidden";

    /// <summary>Notes of a CSV or a study that quote no path, column or cell. Any other is hidden.</summary>
    private static readonly HashSet<string> NamelessNotes =
    [
        "coarse-times",
        "drain-left-out",
        "empty-responses",
        "incomplete",
        "load-inferred",
        "margin-is-fixed",
        "not-the-rules-comparison",
        "repeated-runs",
        "rows-not-measured",
        "several-ramps",
        "stray-load",
        "stray-time",
        "summary-rows",
        "zero-responses",
    ];

    private readonly Dictionary<(string Kind, string Name), string> _aliases = [];
    private readonly Dictionary<string, int> _counts = [];

    public Study Hide(Study study)
    {
        // The findings of imports are safe already: their imports were hidden before they were worked out.
        var ofImports = study.Configurations.SelectMany(each => each.Imports?.Findings ?? []).ToList();

        return study with
        {
            Notes = [.. study.Notes.Select(note => ofImports.Contains(note) ? note : HideOfCsv(note))],
            Configurations = [.. study.Configurations.Select(each => each with { Runs = [.. each.Runs.Select(Hide)] })],
        };
    }

    /// <summary>
    /// Hide imports before anything is worked out from them, since machines become the names of replicates.
    /// </summary>
    public ImportSet Hide(ImportSet set) => new([.. set.Imports.Select(Hide)]);

    /// <summary>
    /// What stands for a user or a machine of the results that were hidden so far; null for any other word.
    /// </summary>
    public string? FindAlias(string word) =>
        _aliases.GetValueOrDefault(("user", Names.BareUser(word)))
        ?? _aliases.GetValueOrDefault(("machine", Names.BareMachine(word)));

    private Import Hide(Import import) =>
        import with
        {
            Name = Alias("file", import.Name),
            Findings = [.. import.Findings.Select(HideOfImport)],
            Series = [.. import.Series.Select(Hide)],
            Logons = [.. import.Logons.Select(Hide)],
            Tests = [.. import.Tests.Select(Hide)],
            Events = [.. import.Events.Select(Hide)],
            Trace = import.Trace is null ? null : import.Trace with { Keys = [] },
        };

    private static Finding HideOfImport(Finding finding) =>
        finding with
        {
            Message = $"An import noted {finding.Id}; {Hidden}.",
        };

    private Series Hide(Series series) =>
        series with
        {
            Entity = Machine(series.Entity),
            Source = series.Metric,
            Instance = series.Instance is null ? null : Alias("instance", series.Instance),
        };

    private LogEvent Hide(LogEvent happened) =>
        happened with
        {
            Computer = Machine(happened.Computer),
            User = happened.User is null ? null : User(happened.User),
            Sid = happened.Sid is null ? null : Alias("sid", happened.Sid),
        };

    private ImportedTest Hide(ImportedTest test) =>
        test with
        {
            Name = Alias("run", test.Name),
            Test = test.Test is null ? null : Alias("test", test.Test),
            Profile = test.Profile is null ? null : Alias("instance", test.Profile),
            LeftOut = test.LeftOut is null ? null : Hidden,
        };

    private Logon Hide(Logon logon) =>
        logon with
        {
            User = User(logon.User),
            Host = logon.Host is null ? null : Machine(logon.Host),
        };

    private string User(string name) => Alias("user", Names.BareUser(name));

    private string Machine(string name) => Alias("machine", Names.BareMachine(name));

    public RunResult Hide(RunResult result)
    {
        var run = result.Run;

        // Aliases are numbered as they are handed out, so the order of these lines decides the numbers.
        var hidden = run with
        {
            Machines = [.. run.Machines.Select(machine => machine with { Name = Machine(machine.Name) })],
            Samples = [.. run.Samples.Select(Hide)],
            ProcessSamples = [.. run.ProcessSamples.Select(each => (each.Process, Hide(each.Sample)))],
            Usage = HideUsage(run),
            Imports = Hide(run.Imports),
            Steps = [.. run.Steps.Select(step => step with { Detail = step.Detail is null ? null : Hidden })],
            Notes = [.. run.Notes.Select(note => run.Timeline is null ? HideOfCsv(note) : Hide(note))],
            HostsOfResponses = run.HostsOfResponses.ToDictionary(host => host.Key, host => Machine(host.Value)),
            Sessions = [.. run.Sessions.Select(Hide)],
            Setup = Hide(run.Setup),
        };
        return RunAnalysis.Analyze(hidden);
    }

    private Sample Hide(Sample sample) => sample with { Machine = Machine(sample.Machine) };

    private Session Hide(Session session) =>
        session with
        {
            User = User(session.User),
            Launcher = Machine(session.Launcher),
            Host = session.Host is null ? null : Machine(session.Host),
            Breakdown = session.Breakdown is null ? null : Hide(session.Breakdown),
            Detail = session.Detail is null ? null : Hidden,
        };

    private RunSetup Hide(RunSetup setup) =>
        setup with
        {
            Invocation = [],
            Settings = setup.Settings.ToDictionary(each => each.Key, each => HideSetting(each.Key, each.Value)),
        };

    /// <summary>A program can be named after its user or its host.</summary>
    private List<UsageSample> HideUsage(Run run)
    {
        var users = run.Sessions.Select(session => Names.BareUser(session.User));
        var hosts = run.Usage.Select(sample => Names.BareMachine(sample.Machine));
        var names = users.Union(hosts).ToList();
        var revealing = run
            .Usage.SelectMany(sample => sample.Applications.Select(application => application.Name))
            .Distinct()
            .Where(application => application != Metrics.OtherApplications)
            .Where(application => names.Any(name => application.Contains(name, StringComparison.OrdinalIgnoreCase)))
            .ToHashSet();
        ApplicationUsage HideName(ApplicationUsage usage) =>
            revealing.Contains(usage.Name) ? usage with { Name = Alias("application", usage.Name) } : usage;

        return
        [
            .. run.Usage.Select(sample =>
                sample with
                {
                    Machine = Machine(sample.Machine),
                    Applications = [.. sample.Applications.Select(HideName)],
                }
            ),
        ];
    }

    private static Finding Hide(Finding note) =>
        note with
        {
            Message = $"The controller noted {note.Id}; {Hidden}.",
            Remedy = "Read it without --hide-names.",
        };

    /// <summary>A CSV's path and its columns can be named after a host or a user.</summary>
    private static Finding HideOfCsv(Finding note) =>
        note.Id switch
        {
            _ when NamelessNotes.Contains(note.Id) => note,
            "unused-columns" or "text-columns" => note with { Message = $"Some columns did not count; {Hidden}." },
            "empty-cells" => note with { Message = $"Some cells held no number; {Hidden}." },
            "unreadable-names" => note with { Message = $"Some text in a file is garbled; {Hidden}." },
            _ => note with { Message = $"Reading the files noted {note.Id}; {Hidden}." },
        };

    private string HideSetting(string key, string value) =>
        ShowableSettings.MayShow(key, value) ? value : Alias("hidden", value);

    private Replicate Hide(Replicate run)
    {
        var hidden = run.Result is { } result ? HideRecordedRun(run, result) : HideRow(run);
        return run.LeftOut is null ? hidden : hidden with { LeftOut = hidden.LeftOut ?? Hidden };
    }

    private Replicate HideRecordedRun(Replicate run, RunResult result) =>
        Replicate.Of(run.Name, Hide(result)) with
        {
            PhysicalHosts = run.PhysicalHosts,
        };

    private Replicate HideRow(Replicate run) =>
        run with
        {
            LeftOut = null,
            Folder = null,
            Tags = run.Tags.ToDictionary(tag => Alias("tag", tag.Key), tag => Alias("hidden", tag.Value)),
        };

    /// <summary>One name has one alias in every run, so that what differs between runs still does.</summary>
    private string Alias(string kind, string name)
    {
        if (_aliases.TryGetValue((kind, name), out var known))
            return known;

        _counts[kind] = _counts.GetValueOrDefault(kind) + 1;
        var alias = $"{kind}-{_counts[kind]}";
        _aliases[(kind, name)] = alias;
        return alias;
    }
}
