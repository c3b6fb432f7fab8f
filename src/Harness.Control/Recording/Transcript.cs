using Harness.Protocol.Workloads;
using Harness.Web;

namespace Harness.Control.Recording;

/// <summary>Turns the recorder's events into browser steps.</summary>
internal sealed class Transcript(string address)
{
    /// <summary>What a browser puts before the name of a chosen file, on every system.</summary>
    private const string FileFieldValue = @"C:\fakepath\";

    private static readonly (int Flag, string Key)[] ModifierKeys =
    [
        (1, "Alt"),
        (2, "Control"),
        (4, "Meta"),
        (8, "Shift"),
    ];

    private readonly List<RecordedStep> _steps = [new(new() { Goto = address }, 0)];

    /// <summary>What password fields held after each key, until the recorder has told of that key too.</summary>
    private readonly List<string> _passwordsSoFar = [];
    private readonly List<RecorderEvent> _questions = [];
    private readonly List<string> _answers = [];
    private readonly List<int> _openTabs = [0];
    private int _tab;
    private string? _latestField;

    /// <summary>The address at which the person went on after the login.</summary>
    public string Landing { get; private set; } = address;

    /// <summary>What no step can do, in words.</summary>
    public List<string> LeftOut { get; } = [];

    /// <summary>The passwords that were typed, each as it stood when its field was left.</summary>
    public List<string> Passwords =>
        [
            .. Steps()
                .Where(step => step.TypesPassword)
                .Select(step => step.Action.Text!)
                .Where(text => text.Length > 0)
                .Distinct(),
        ];

    public List<RecordedStep> Steps()
    {
        // Should the recorder ever tell of a key before the page does, the password must still not pass for text.
        var steps = _steps.ConvertAll(step =>
            _passwordsSoFar.Contains(step.Action.Text!) ? step with { TypesPassword = true } : step
        );

        // A question on leaving a page needs no step: sessions always leave.
        foreach (var (question, answer) in _questions.Zip(_answers).Where(pair => pair.First.Text != "leaving"))
        {
            var index = CauseOf(question);
            var dialog = answer == "accept" ? DialogAnswer.Accept : DialogAnswer.Dismiss;
            steps[index] = steps[index] with { Action = steps[index].Action with { Dialog = dialog } };
        }

        return [.. steps.Where((step, i) => !OnlyMovesFocus(step.Action, steps.ElementAtOrDefault(i + 1)?.Action))];
    }

    public void Add(RecorderEvent heard)
    {
        var last = _steps[^1].Action;
        switch (heard.Kind)
        {
            case "ready" or "openPage":
                break;
            case "password":
                _passwordsSoFar.Add(heard.Text!);
                break;
            case "field":
                _latestField = heard.Selector;
                break;
            // Enter in a form, or on a button, makes a click of its own.
            case "click" when heard.Count == 0 && last.Press is not null:
                break;
            case "answer":
                _answers.Add(heard.Text!);
                break;
            case "question":
                _questions.Add(heard);
                break;
            case "landing":
                Landing = heard.Text!;
                break;
            case "download" when last.Click is not null:
                ChangeLast(last with { Click = null, Download = last.Click });
                break;
            case "popup":
                ChangeLast(last with { Tab = TabChange.New });
                _tab = _openTabs.Max() + 1;
                _openTabs.Add(_tab);
                break;
            case "closePage":
                CloseTab(heard);
                break;
            default:
                AddAction(heard);
                break;
        }
    }

    private static bool OnlyMovesFocus(BrowserAction action, BrowserAction? next)
    {
        var field = next?.Fill ?? next?.Select;
        var isPlain = action is { Dialog: null, Tab: null };
        return field is not null && isPlain && (action.Click == field || action.Press == "Tab");
    }

    private static BrowserAction? ActionOf(RecorderEvent heard, string? element) =>
        heard switch
        {
            { Kind: "navigate" } => new() { Goto = heard.Text },
            { Kind: "click", Button: "left", Modifiers: 0, Count: <= 1 } => new() { Click = element },
            { Kind: "click", Button: "left", Modifiers: 0 } => new() { DoubleClick = element },
            { Kind: "fill", Text: { } path } when path.StartsWith(FileFieldValue, StringComparison.Ordinal) => new()
            {
                Upload = element,
                File = path[FileFieldValue.Length..],
            },
            { Kind: "fill" } => new() { Fill = element, Text = heard.Text },
            { Kind: "press" } => new() { Press = ChordOf(heard) },
            { Kind: "check" } => new() { Check = element },
            { Kind: "uncheck" } => new() { Uncheck = element },
            { Kind: "select", Count: 1 } => new() { Select = element, Option = heard.Text },
            { Kind: "setInputFiles", Count: 1 } => new() { Upload = element, File = heard.Text },
            _ => null,
        };

    private static string ChordOf(RecorderEvent press)
    {
        var held = ModifierKeys
            .Where(modifier => (press.Modifiers & modifier.Flag) != 0)
            .Select(modifier => modifier.Key);
        return string.Join('+', held.Append(press.Text));
    }

    /// <summary>
    /// A question has the kind and the time of the input before it. The recorder tells of a click late, and of other
    /// input at once.
    /// </summary>
    /// <returns>The index of the step that brought the dialog up.</returns>
    private int CauseOf(RecorderEvent question)
    {
        var click = _steps.FindIndex(step =>
            step.AtMs >= question.AtMs && (step.Action.Click ?? step.Action.Download) is not null
        );
        if (question.Text == "click" && click >= 0)
            return click;
        return Enumerable.Range(0, _steps.Count).MinBy(i => Math.Abs(_steps[i].AtMs - question.AtMs));
    }

    private void ChangeLast(BrowserAction action) => _steps[^1] = _steps[^1] with { Action = action };

    private void Append(BrowserAction action, RecorderEvent heard) => _steps.Add(new(action, heard.AtMs));

    private void AddAction(RecorderEvent heard)
    {
        var (frame, element) = heard.Selector is null ? (null, null) : RecordedSelector.Split(heard.Selector);
        if (ActionOf(heard, element) is not { } action)
        {
            var how = heard.Kind == "click" ? "a click with another button or with a key held" : $"'{heard.Kind}'";
            LeftOut.Add($"{how} on {element ?? "the page"}");
            return;
        }

        action = WithStableField(action with { Frame = frame });
        MergeOrAppend(action, heard);

        var typesPassword = action.Fill is not null && _passwordsSoFar.Contains(action.Text!);
        if (typesPassword)
        {
            _passwordsSoFar.Remove(action.Text!);
            _steps[^1] = _steps[^1] with { TypesPassword = true };
        }
    }

    /// <summary>
    /// The recorder names a large field by the text that it holds, which the first loop would change.
    /// </summary>
    private BrowserAction WithStableField(BrowserAction action)
    {
        var isNamedByText = action.Fill?.Contains(":text", StringComparison.Ordinal) == true;
        if (!isNamedByText || _latestField is null)
            return action;

        var last = _steps[^1].Action;
        if (last.Click == action.Fill)
            ChangeLast(last with { Click = _latestField });
        return action with { Fill = _latestField };
    }

    private void MergeOrAppend(BrowserAction action, RecorderEvent heard)
    {
        var last = _steps[^1].Action;
        var isUpload = action.Upload is not null;
        if (heard.Replaces && _steps.Count > 1 && !isUpload)
        {
            ChangeLast(action);
            return;
        }

        if (isUpload && heard.Tab == _tab && last is { Click: { } button, Tab: null })
        {
            // That click opened the file chooser.
            ChangeLast(last with { Click = null, Upload = button, File = action.File });
            return;
        }

        // The recorder begins by naming the page that is open, and a new tab by naming its first.
        var namesOpenPage = action.Goto is not null && (_steps.Count == 1 || last.Tab == TabChange.New);
        if (namesOpenPage)
            return;

        GoToTab(heard);
        Append(action, heard);
    }

    private void GoToTab(RecorderEvent heard)
    {
        if (heard.Tab == _tab)
            return;

        _tab = heard.Tab;
        if (_tab == _openTabs[0] || _tab == _openTabs[^1])
            Append(new() { Tab = _tab == _openTabs[0] ? TabChange.First : TabChange.Last }, heard);
        else
            LeftOut.Add("a change to a tab that is not the first or the last, or that no page had opened");
    }

    private void CloseTab(RecorderEvent heard)
    {
        // The first tab closes when the recording ends.
        if (heard.Tab == 0 || !_openTabs.Contains(heard.Tab))
            return;

        GoToTab(heard);
        Append(new() { Tab = TabChange.Close }, heard);
        _openTabs.Remove(heard.Tab);
        _tab = _openTabs[^1];
    }
}
