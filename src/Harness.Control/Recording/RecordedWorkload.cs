using System.Text;
using Harness.Analysis;
using Harness.Control.Yaml;
using Harness.Protocol.Workloads;

namespace Harness.Control.Recording;

/// <summary>
/// Writes a recording as a workload. The login is its setup, and the rest is a loop that can begin again.
/// </summary>
internal sealed class RecordedWorkload
{
    private const double ShortestPauseSeconds = 1;
    private const double LongestPauseSeconds = 60;
    private const double PauseSpread = 0.25;
    private const double LastPauseSeconds = 5;

    private readonly StringBuilder _text = new();
    private readonly List<RecordedStep> _setup;
    private readonly List<RecordedStep> _loop;
    private readonly RecordedStep? _firstAfterLogin;
    private readonly RecordedValues _values;

    public RecordedWorkload(Transcript transcript, List<Dictionary<string, string>>? data)
    {
        var steps = transcript.Steps();
        var typed = steps.Where(step => step.Action.Fill is not null).Select(step => step.Action.Text!).ToList();
        _values = new RecordedValues(typed, transcript.Passwords, data);

        // The login ends with the first command after the password.
        var password = steps.FindIndex(step => step.TypesPassword);
        var loginLength = password < 0 ? 0 : steps.FindIndex(password, step => step.IsCommand) + 1;
        _setup = steps[..loginLength];
        _loop = steps[loginLength..];
        _firstAfterLogin = _loop.FirstOrDefault();

        // The loop must begin by opening a page, so that it can begin again.
        if (_loop is not [{ Action.Goto: not null }, ..])
            _loop.Insert(0, new RecordedStep(new() { Goto = transcript.Landing }, _setup[^1].AtMs));

        CloseOpenTabs(steps);
    }

    public List<string> Timers { get; } = [];

    public List<string> Warnings { get; } = [];

    public IReadOnlyDictionary<string, SecretSource> Secrets => _values.Secrets;

    public bool UsesData => _values.UsesData;

    public int StepCount => _setup.Count + _loop.Count;

    /// <param name="dataPath">The data file's path, as the workload is to name it.</param>
    public string Write(string name, string? dataPath)
    {
        _text.AppendLine("# Made by vdi-harness record. A step with a name is a timer.");
        _text.AppendLine(
            "# Check each wait_for: it must name something that shows only once the application has answered."
        );
        _text.AppendLine($"name: {YamlText.Quote(name)}");
        if (dataPath is not null && UsesData)
            _text.AppendLine($"data: {YamlText.Quote(dataPath)}");
        if (Secrets.Count > 0)
            _text.AppendLine("secrets:");
        foreach (var (secret, source) in Secrets)
            _text.AppendLine($"  {secret}: {YamlText.Mapping(("env", source.Env), ("column", source.Column))}");

        WriteSetup();
        _text.AppendLine("steps:");
        for (var i = 0; i < _loop.Count; i++)
        {
            var next = _loop.ElementAtOrDefault(i + 1);
            WriteStep(_loop[i], next);
            var pauseSeconds = next is null ? LastPauseSeconds : (next.AtMs - _loop[i].AtMs) / 1000;
            WritePause(pauseSeconds);
        }

        return _text.ToString();
    }

    private static string MappingOf(BrowserAction action)
    {
        var entries = Key.Of(typeof(BrowserAction)).Select(key => (key.Name, TextOf(key.Property.GetValue(action))));
        return YamlText.Mapping([.. entries]);
    }

    private static string? TextOf(object? value) => value is Enum choice ? Say.Word(choice) : value?.ToString();

    /// <summary>Ends the loop by closing the tabs that the person left open, which would otherwise pile up.</summary>
    private void CloseOpenTabs(List<RecordedStep> steps)
    {
        var opened = steps.Count(step => step.Action.Tab == TabChange.New);
        var closed = steps.Count(step => step.Action.Tab == TabChange.Close);
        var last = _loop[^1];
        for (var i = 0; i < opened - closed; i++)
        {
            _loop.Add(last with { Action = new() { Tab = TabChange.Last } });
            _loop.Add(last with { Action = new() { Tab = TabChange.Close } });
        }
    }

    private void WriteSetup()
    {
        var uploads = _setup
            .Concat(_loop)
            .Where(step => step.Action.Upload is not null)
            .Select(step => step.Action.File!)
            .Distinct()
            .ToList();
        if (uploads.Count > 0 || _setup.Count > 0)
            _text.AppendLine("setup:");
        foreach (var file in uploads)
        {
            _text.AppendLine("  # Generated text stands in for this upload. To send a real file, copy it here.");
            _text.AppendLine($"  - write: {{ file: {YamlText.Quote(file)}, size: 100KB }}");
        }

        // What the person did first after the login shows that it has worked.
        for (var i = 0; i < _setup.Count; i++)
            WriteStep(_setup[i], _setup.ElementAtOrDefault(i + 1) ?? _firstAfterLogin);
    }

    private void WriteStep(RecordedStep step, RecordedStep? next)
    {
        if (!step.IsCommand)
        {
            _text.AppendLine($"  - browser: {MappingOf(_values.Apply(step.Action))}");
            return;
        }

        // The timer runs until the person could go on.
        var awaited = next?.Action.Frame == step.Action.Frame ? next?.Element : null;
        var action = _values.Apply(step.Action with { WaitFor = awaited });
        var timer = NewTimer(step with { Action = action });
        var address = action.Goto is null ? null : RecordedAddress.WithoutTickets(action.Goto);
        if (address != action.Goto)
        {
            action = action with { Goto = address };
            Warnings.Add($"The address of '{timer}' held a session id or a token, which is left out.");
        }

        _text.AppendLine($"  - name: {YamlText.Quote(timer)}");
        if (action is { WaitFor: null, Goto: null, Download: null })
        {
            _text.AppendLine(
                "    # This timer ends once a page has loaded. If the answer comes without one, name it in wait_for."
            );
        }

        _text.AppendLine($"    browser: {MappingOf(action)}");
    }

    private string NewTimer(RecordedStep step)
    {
        var plain = step switch
        {
            { Element: { } element } => RecordedSelector.TimerName(element),
            { Action.Goto: not null } => "open",
            _ => "enter",
        };
        var name = plain;
        for (var number = 2; Timers.Contains(name); number++)
            name = $"{plain}-{number}";
        Timers.Add(name);
        return name;
    }

    private void WritePause(double seconds)
    {
        if (seconds < ShortestPauseSeconds)
            return;

        seconds = Math.Min(seconds, LongestPauseSeconds);
        var shortest = seconds * (1 - PauseSpread);
        var longest = seconds * (1 + PauseSpread);
        _text.AppendLine($"  - think: {{ min: {shortest:0.#}s, max: {longest:0.#}s }}");
    }
}
