using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Protocol.Messages;
using Harness.Protocol.Settings;

namespace Harness.Protocol.Workloads;

public sealed record Workload
{
    public const string Nameless = "workload";

    public const string FlauiLibrary = "Harness.FlaUI";
    public const string WithoutFlaui =
        "This build of the agent lacks it. "
        + "Make the packages where FlaUI.UIA3 can be restored, or publish the agent with -p:WithFlaUI=true.";

    [Description("The name that reports show.")]
    public string Name { get; init; } = Nameless;

    [Description("What a simulated user does, in a loop."), Required]
    public IReadOnlyList<Step> Steps { get; init; } = [];

    [Description("Steps that are done once, before the session is ready.")]
    public IReadOnlyList<Step>? Setup { get; init; }

    [Description("Steps that are done at logoff, and after a failure."), NeedsAgent(AgentFeatures.ControlFlow)]
    public IReadOnlyList<Step>? Teardown { get; init; }

    [Description("What finds controls and menus on Windows: win32 (the default), or flaui. Linux always uses atspi.")]
    public DesktopDriver? Driver { get; init; }

    [Description("The browser of browser steps.")]
    public BrowserSettings? Browser { get; init; }

    [Description("Dialogs that may come up by themselves, and are then closed."), NeedsAgent(AgentFeatures.Dismiss)]
    public IReadOnlyList<KnownDialog>? Dismiss { get; init; }

    [
        Description("A CSV or xlsx file on the controller, with a row for each session. Steps use {data.COLUMN}."),
        LocalPath,
        NeedsAgent(AgentFeatures.Values)
    ]
    public string? Data { get; init; }

    [
        Description(
            "A CSV or xlsx file from which a session gets a new row in each loop. Steps use {loop_data.COLUMN}."
        ),
        LocalPath,
        NeedsAgent(AgentFeatures.Values)
    ]
    public string? LoopData { get; init; }

    [
        Description("Where each secret is, such as app: { env: APP_PASSWORD }. Steps type it as {secret.NAME}."),
        NeedsAgent(AgentFeatures.Values)
    ]
    public IReadOnlyDictionary<string, SecretSource>? Secrets { get; init; }

    [
        Description(
            "Lists from which each loop draws one item, such as region: [North, South]. Steps use {choice.NAME}."
        ),
        NeedsAgent(AgentFeatures.Values)
    ]
    public IReadOnlyDictionary<string, IReadOnlyList<string>>? Choices { get; init; }

    public bool HasScripts() => AllSteps().Any(step => step.Script is not null);

    /// <summary>What a script does is not known beforehand, so its workload says so by naming a driver.</summary>
    public bool UsesDesktop() => AllSteps().Any(step => step.IsOnDesktop()) || (HasScripts() && Driver is not null);

    /// <summary>The steps of setup, loop and teardown, with those inside other steps.</summary>
    public IEnumerable<Step> AllSteps() =>
        (Setup ?? []).Concat(Steps).Concat(Teardown ?? []).SelectMany(step => step.WithInner());
}
