using System.Text.Json;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.LoginVsi;

/// <summary>What some replies of Login Enterprise hold together. Each item counts once.</summary>
internal sealed class EnterpriseReplies
{
    private readonly Dictionary<string, EnterpriseRun> _runs = [];
    private readonly Dictionary<string, EnterpriseMeasurements> _measurements = [];
    private readonly Dictionary<string, string> _names = [];
    private readonly Dictionary<string, double> _runCounts = [];

    public int BadItems { get; private set; }

    public int RunsOfOtherTests => _runs.Values.Count(run => !run.IsLoadTest);

    public long MissingRuns =>
        _runCounts.Sum(test => (long)Math.Max(0, test.Value - _runs.Values.Count(run => run.TestId == test.Key)));

    /// <summary>The name of a test or an application. Where two have one name, the id tells them apart.</summary>
    public string? NameOf(string? id)
    {
        if (id is null || !_names.TryGetValue(id, out var name))
            return id;

        var isShared = _names.Values.Count(other => other.Equals(name, StringComparison.OrdinalIgnoreCase)) > 1;
        return isShared ? $"{name} {id}" : name;
    }

    public EnterpriseMeasurements MeasurementsOf(string run) => _measurements.GetValueOrDefault(run) ?? new();

    /// <summary>Measurements whose run was not saved stand for it.</summary>
    public List<EnterpriseRun> LoadTestRuns()
    {
        var unsaved = _measurements
            .Where(each => !_runs.ContainsKey(each.Key))
            .Select(each => EnterpriseRun.Unsaved(each.Key, each.Value.First));
        return [.. _runs.Values.Where(run => run.IsLoadTest).Concat(unsaved).OrderBy(run => run.Date)];
    }

    public void Add(JsonElement reply)
    {
        if (reply.Field(SavedRun.Mark).IsObject())
        {
            AddSaved(reply);
            return;
        }

        var list = reply.IsList() ? reply : reply.Field("items");
        var items = list.IsList() ? list.Items() : [reply];
        items.ForEach(AddItem);
        NoteTotal(reply, items);
    }

    private void AddSaved(JsonElement saved)
    {
        var run = saved.Field(SavedRun.Mark);
        AddItem(run);
        AddName(run.Text("testId"), saved.Text("testName"));
        foreach (var application in saved.Field("applications").Items())
            AddName(application.Text("id"), application.Text("name"));
        foreach (var measurement in saved.Field("measurements").Items())
            AddMeasurement(run.Text("id"), measurement);
    }

    private void AddItem(JsonElement item)
    {
        var id = item.Text("id");
        if (item.Text("measurementId") is not null)
            AddMeasurement(item.Text("testRunId"), item);
        else if (id is not null && item.Text("name") is { } name && item.Text("testId") is null)
            AddName(id, name);
        else if (id is not null && (item.Text("testId") ?? item.Text("state")) is not null)
            AddRun(EnterpriseRun.Of(id, item));
        else
            BadItems++;
    }

    /// <summary>A run that was saved while it went on may have been saved again.</summary>
    private void AddRun(EnterpriseRun run)
    {
        AddName(run.TestId, run.TestName);
        if (!_runs.TryGetValue(run.Id, out var earlier) || run.Completeness > earlier.Completeness)
            _runs[run.Id] = run;
    }

    private void AddName(string? id, string? name)
    {
        if (id is not null && !string.IsNullOrWhiteSpace(name))
            _names[id] = name.Trim();
    }

    private void AddMeasurement(string? run, JsonElement item)
    {
        if (run is null)
        {
            BadItems++;
            return;
        }

        _measurements.TryAdd(run, new EnterpriseMeasurements());
        var isRead = _measurements[run].TryAdd(item);
        if (!isRead)
            BadItems++;
    }

    private void NoteTotal(JsonElement page, List<JsonElement> items)
    {
        if (items is not [var first, ..])
            return;

        var total = page.Amount("totalCount");
        if (first.Text("testRunId") is { } run && _measurements.TryGetValue(run, out var measurements))
            measurements.NotePage(total, page.Amount("offset"), items.Count);
        else if (first.Text("testId") is { } test && total is not null)
            _runCounts[test] = Math.Min(int.MaxValue, Math.Max(total.Value, _runCounts.GetValueOrDefault(test)));
    }
}
