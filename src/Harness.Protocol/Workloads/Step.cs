using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using System.Text.Json.Serialization;
using Harness.Protocol.Messages;
using Harness.Protocol.Settings;

namespace Harness.Protocol.Workloads;

/// <summary>What one kind of step is told to do.</summary>
public abstract record StepAction;

/// <summary>Exactly one of the actions is set.</summary>
public sealed record Step
{
    [Description("Makes the step a timer with this name.")]
    public string? Name { get; init; }

    [Description("The step fails when it takes this long."), Range(0.001, 86_400)]
    public TimeSpan Timeout { get; init; } = TimeSpan.FromSeconds(60);

    [
        Description("Sessions take turns to start the loop at its top and at each such step."),
        JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)
    ]
    public bool Entry { get; init; }

    [Description("A desktop step, and its timer, go on until this window or control is there, or gone.")]
    public Locator? Until { get; init; }

    [
        Description("A failure is not counted, and the next step follows."),
        NeedsAgent(AgentFeatures.ControlFlow),
        JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)
    ]
    public bool Optional { get; init; }

    [Description("Do the step in only one of every N loops."), Range(1, 100_000), NeedsAgent(AgentFeatures.ControlFlow)]
    public int? Every { get; init; }

    [
        Description("Do the step only if this window, control or element is there."),
        NeedsAgent(AgentFeatures.ControlFlow)
    ]
    public Condition? If { get; init; }

    [Description("The steps to do when the condition of if is not met."), NeedsAgent(AgentFeatures.ControlFlow)]
    public IReadOnlyList<Step>? Else { get; init; }

    [Description("Keep the text of what the step finds, for later steps."), NeedsAgent(AgentFeatures.ControlFlow)]
    public Remember? Remember { get; init; }

    [Description("Do several steps. With a name, they are one timer."), NeedsAgent(AgentFeatures.ControlFlow)]
    public IReadOnlyList<Step>? Steps { get; init; }

    [Description("Do one of these lists of steps, drawn by its weight."), NeedsAgent(AgentFeatures.ControlFlow)]
    public IReadOnlyList<Branch>? Choose { get; init; }

    /// <summary>The controller puts the file's steps in its place, so no agent gets this key.</summary>
    [Description("Do the steps of this file."), NeedsAgent(AgentFeatures.ControlFlow), JsonIgnore]
    public string? Include { get; init; }

    [Description("Pause, as a user who reads or thinks.")]
    public Think? Think { get; init; }

    [Description("Start a program and wait until it is ready.")]
    public RunProgram? Run { get; init; }

    [Description("Write a file.")]
    public WriteFile? Write { get; init; }

    [Description("Read a whole file.")]
    public ReadFile? Read { get; init; }

    [Description("Copy a file.")]
    public CopyFile? Copy { get; init; }

    [Description("Compress generated text.")]
    public Compress? Compress { get; init; }

    [Description("Do arithmetic.")]
    public Compute? Compute { get; init; }

    [Description("Hold memory until logoff, and write to every page of it.")]
    public HoldMemory? Memory { get; init; }

    [Description("Generate a document.")]
    public WriteDocument? Document { get; init; }

    [Description("Work on a registry key of the session's own.")]
    public UseRegistry? Registry { get; init; }

    [Description("Do something in a browser.")]
    public BrowserAction? Browser { get; init; }

    [Description("Start an application, and wait until its window responds.")]
    public StartApplication? Start { get; init; }

    [Description("Wait for a window or a control, and use that window from now on.")]
    public Locator? Find { get; init; }

    [Description("Click a control.")]
    public Locator? Click { get; init; }

    [Description("Type at a human pace.")]
    public TypeText? Type { get; init; }

    [Description("Press keys.")]
    public PressKeys? Keys { get; init; }

    [Description("Choose a menu item.")]
    public ChooseMenu? Menu { get; init; }

    [Description("Press keys, and wait until a new dialog responds.")]
    public PressKeys? Dialog { get; init; }

    [Description("Wait until a window or a control is there, or gone.")]
    public Locator? Wait { get; init; }

    [Description("Fail unless a window or a control is there, or gone, within ten seconds.")]
    public Locator? Assert { get; init; }

    [Description("Close an application.")]
    public CloseApplication? Close { get; init; }

    [
        Description("Bring an open application to the front, and use it from now on."),
        NeedsAgent(AgentFeatures.OpenApplications)
    ]
    public SwitchApplication? Switch { get; init; }

    [Description("Move, click, drag or turn the wheel."), NeedsAgent(AgentFeatures.Mouse)]
    public UseMouse? Mouse { get; init; }

    [Description("Do steps several times."), NeedsAgent(AgentFeatures.ControlFlow)]
    public Repeat? Repeat { get; init; }

    [Description("Run a C# script."), NeedsAgent(AgentFeatures.Scripts)]
    public RunScript? Script { get; init; }

    public IEnumerable<Locator> Locators() => new[] { Find, Click, Wait, Assert, Until, Mouse?.Over }.OfType<Locator>();

    /// <summary>What the step has found when it is done.</summary>
    public Locator? Sought() => Until ?? Find ?? Wait ?? Assert;

    public bool HoldsSteps() => (Steps ?? Repeat?.Steps) is not null || Choose is not null;

    public bool TimesGroups() => Script is not null || (Name is not null && HoldsSteps());

    public bool HasDesktopAction() => Actions().Any(each => each.Action is DesktopAction);

    public bool IsOnDesktop() => HasDesktopAction() || If is { Element: null };

    /// <summary>This step, and those inside it at any depth.</summary>
    public IEnumerable<Step> WithInner()
    {
        var ofBranches = Choose?.SelectMany(branch => branch.Steps);
        IEnumerable<Step> inner = [.. Steps ?? [], .. Repeat?.Steps ?? [], .. ofBranches ?? [], .. Else ?? []];
        return inner.SelectMany(step => step.WithInner()).Prepend(this);
    }

    /// <summary>The keys that say what the step does. A sound step has one.</summary>
    public IEnumerable<string> Kinds()
    {
        foreach (var (kind, _) in Actions())
            yield return kind;
        if (Steps is not null)
            yield return "steps";
        if (Choose is not null)
            yield return "choose";
    }

    /// <summary>The actions that are set, each with its key.</summary>
    /// <remarks>Listed by hand, because reflection would cost each session memory.</remarks>
    public IEnumerable<(string Kind, StepAction Action)> Actions()
    {
        (string Kind, StepAction? Action)[] all =
        [
            ("think", Think),
            ("run", Run),
            ("write", Write),
            ("read", Read),
            ("copy", Copy),
            ("compress", Compress),
            ("compute", Compute),
            ("memory", Memory),
            ("document", Document),
            ("registry", Registry),
            ("browser", Browser),
            ("start", Start),
            ("find", Find),
            ("click", Click),
            ("type", Type),
            ("keys", Keys),
            ("menu", Menu),
            ("dialog", Dialog),
            ("wait", Wait),
            ("assert", Assert),
            ("close", Close),
            ("switch", Switch),
            ("mouse", Mouse),
            ("repeat", Repeat),
            ("script", Script),
        ];
        foreach (var (kind, action) in all)
        {
            if (action is not null)
                yield return (kind, action);
        }
    }
}
