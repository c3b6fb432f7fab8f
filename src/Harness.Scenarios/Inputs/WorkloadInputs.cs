using Harness.Control.Scenarios;
using Harness.Control.Scripts;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Control.Inputs;

/// <summary>
/// What one workload needs from the controller's files and environment. Only what its steps use is read, and for a
/// script all of it.
/// </summary>
internal sealed class WorkloadInputs
{
    // The key of these three is the placeholder's name.
    private readonly Dictionary<string, string> _shared = [];
    private readonly Dictionary<string, List<string>> _bySession = [];
    private readonly Dictionary<string, List<string>> _byLoop = [];

    private readonly Dictionary<string, IReadOnlyList<string>> _scripts = [];
    private readonly Workload _workload;
    private readonly int _loopSessions;
    private readonly List<string>? _authorities;

    /// <param name="dataSessions">How many sessions of the run share its data file.</param>
    /// <param name="loopSessions">How many sessions of the run share its loop_data file.</param>
    public WorkloadInputs(Workload workload, int dataSessions, int loopSessions)
    {
        _workload = workload;
        _loopSessions = loopSessions;
        _authorities = workload.Browser?.Authorities?.SelectMany(AuthorityFile.Read).ToList();
        foreach (var script in workload.AllSteps().Select(step => step.Script).OfType<RunScript>())
            _scripts[script.File] = ScriptFile.Compile(script);
        foreach (var (name, source) in UsedSecrets().Where(secret => secret.Value.Column is null))
        {
            var place = new PasswordSource { Env = source.Env, File = source.File };
            _shared[Placeholders.Secret + name] = place.Read($"secrets.{name}");
        }
        if (workload.Data is { } data)
            ReadData(data, dataSessions);
        if (workload.LoopData is { } loopData)
            ReadLoopData(loopData);
    }

    /// <param name="dataRow">The session's row of the data file, counted from 0.</param>
    /// <param name="firstLoopRow">The session gets this row, and then each that the other sessions leave.</param>
    /// <returns>Null when the workload needs nothing.</returns>
    public SessionInputs? For(int dataRow, int firstLoopRow)
    {
        var values = new Dictionary<string, IReadOnlyList<string>>();
        foreach (var (name, value) in _shared)
            values[name] = [value];
        foreach (var (name, column) in _bySession)
            values[name] = [column[dataRow]];
        foreach (var (name, column) in _byLoop)
            values[name] = ShareOf(column, firstLoopRow);
        if (values.Count == 0 && _authorities is null && _scripts.Count == 0)
            return null;
        return new SessionInputs
        {
            Values = values,
            Authorities = _authorities,
            Scripts = _scripts,
        };
    }

    private List<string> ShareOf(List<string> column, int firstRow)
    {
        var share = new List<string>();
        for (var row = firstRow; row < column.Count; row += _loopSessions)
            share.Add(column[row]);
        return share;
    }

    private List<KeyValuePair<string, SecretSource>> UsedSecrets()
    {
        if (_workload.Secrets is not { } secrets)
            return [];

        // A script may ask for any of them.
        var used = PlaceholderUse.NamesAfter(Placeholders.Secret, _workload);
        return [.. secrets.Where(secret => used.Contains(secret.Key) || _workload.HasScripts())];
    }

    private IEnumerable<string> ColumnsForScripts(DataFile file) => _workload.HasScripts() ? file.ColumnNames : [];

    private void ReadData(string path, int sessions)
    {
        var named = PlaceholderUse.NamesAfter(Placeholders.Data, _workload);
        List<string> secretColumns = [.. _workload.Secrets?.Values.Select(each => each.Column).OfType<string>() ?? []];
        var file = new DataFile(path, [.. named, .. secretColumns], sessions);
        bool IsSecret(string column) =>
            DataFile.IsPasswordColumn(column) || secretColumns.Exists(secret => file.AreSameColumn(secret, column));

        foreach (var (name, source) in UsedSecrets().Where(secret => secret.Value.Column is not null))
            _bySession[Placeholders.Secret + name] = file.SecretTexts(source.Column!, sessions);
        if (named.Find(IsSecret) is { } exposed)
        {
            var message = $"{{data.{exposed}}} could show a password in the results.";
            var declaration = $"secrets: {{ own: {{ column: {exposed} }} }}";
            throw new BadInputException($"{message} Add `{declaration}` to the workload, and write {{secret.own}}.");
        }
        foreach (var column in named.Concat(ColumnsForScripts(file).Where(column => !IsSecret(column))))
            _bySession[Placeholders.Data + column] = file.Texts(column);
    }

    private void ReadLoopData(string path)
    {
        var named = PlaceholderUse.NamesAfter(Placeholders.LoopData, _workload);
        if (named.Find(DataFile.IsPasswordColumn) is { } exposed)
        {
            throw new BadInputException(
                $"{{loop_data.{exposed}}} could show a password in the results. Only a column of data can be a secret."
            );
        }
        var file = new DataFile(path, named, _loopSessions);
        var forScripts = ColumnsForScripts(file).Where(column => !DataFile.IsPasswordColumn(column));
        foreach (var column in named.Concat(forScripts))
            _byLoop[Placeholders.LoopData + column] = file.Texts(column);
    }
}
