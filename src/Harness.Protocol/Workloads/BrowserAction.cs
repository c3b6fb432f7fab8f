using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Protocol.Messages;
using Harness.Protocol.Settings;

namespace Harness.Protocol.Workloads;

/// <summary>Whatever is set is done, in this order. Elements are named by Playwright's selectors.</summary>
public sealed record BrowserAction : StepAction
{
    [Description("Load this address. One without http:// or https:// is a page of the controller's intranet.")]
    public string? Goto { get; init; }

    [
        Description("The frame that holds this step's elements. One inside another is written 'outer => inner'."),
        NeedsAgent(AgentFeatures.WebApplications)
    ]
    public string? Frame { get; init; }

    [Description("Move the mouse over this element."), NeedsAgent(AgentFeatures.WebApplications)]
    public string? Hover { get; init; }

    [Description("Put text into this element.")]
    public string? Fill { get; init; }

    [Description("Choose the option in this list."), NeedsAgent(AgentFeatures.WebApplications)]
    public string? Select { get; init; }

    [Description("Tick this box."), NeedsAgent(AgentFeatures.WebApplications)]
    public string? Check { get; init; }

    [Description("Clear this box."), NeedsAgent(AgentFeatures.WebApplications)]
    public string? Uncheck { get; init; }

    [
        Description("Give the file to this field, or to the button that asks for one."),
        NeedsAgent(AgentFeatures.WebApplications)
    ]
    public string? Upload { get; init; }

    [Description("Click this element.")]
    public string? Click { get; init; }

    [Description("Click this element twice."), NeedsAgent(AgentFeatures.WebApplications)]
    public string? DoubleClick { get; init; }

    [
        Description("Click this element, and wait until the file that it sends is saved."),
        NeedsAgent(AgentFeatures.WebApplications)
    ]
    public string? Download { get; init; }

    [Description("Press this key, such as Enter.")]
    public string? Press { get; init; }

    [Description("Answer the confirm box that this step opens."), NeedsAgent(AgentFeatures.WebApplications)]
    public DialogAnswer? Dialog { get; init; }

    [
        Description("Wait for the new tab that this step opens, go to the first or the last, or close this one."),
        NeedsAgent(AgentFeatures.WebApplications)
    ]
    public TabChange? Tab { get; init; }

    [Description("Scroll down by this many pixels, or up by a negative number."), Range(-100_000, 100_000)]
    public int? Scroll { get; init; }

    [Description("Start this video, and wait until it plays.")]
    public string? Play { get; init; }

    [Description("Wait until this element is visible.")]
    public string? WaitFor { get; init; }

    [Description("Fail unless this element is there, with the text if one is given.")]
    public string? Assert { get; init; }

    [Description("The text for fill or assert.")]
    public string? Text { get; init; }

    [Description("The text or the value of the option for select."), NeedsAgent(AgentFeatures.WebApplications)]
    public string? Option { get; init; }

    [
        Description("The file for upload or download. A relative path is inside the session's own temporary folder."),
        NeedsAgent(AgentFeatures.WebApplications)
    ]
    public string? File { get; init; }

    /// <summary>Mistakes that no single value shows.</summary>
    public IEnumerable<string> Problems()
    {
        var withoutDetails = this with { Text = null, Frame = null, Option = null, File = null, Dialog = null };
        if (withoutDetails == new BrowserAction())
        {
            yield return "a browser step needs one of goto, hover, fill, select, check, uncheck, upload, click, "
                + "double_click, download, press, tab, scroll, play, wait_for and assert.";
        }

        if (Fill is not null && (Text is null || Assert is not null))
            yield return "fill needs text, and cannot share a step with assert.";
        if (Text is not null && (Fill ?? Assert) is null)
            yield return "text goes with fill or assert.";
        if ((Select is null) != (Option is null))
            yield return "select and option go together.";
        if (Upload is not null && (File is null || Download is not null))
            yield return "upload needs file, and cannot share a step with download.";
        if (File is not null && (Upload ?? Download) is null)
            yield return "file goes with upload or download.";
    }
}

public enum DialogAnswer
{
    Accept = 0,
    Dismiss = 1,
}

public enum TabChange
{
    New = 0,
    First = 1,
    Last = 2,
    Close = 3,
}

public sealed record BrowserSettings
{
    [Description("The browser's program. The default is the first of Edge, Chrome and Chromium that is installed.")]
    public string? Program { get; init; }

    [Description("Draw no window. The default is to do so only where there is no desktop.")]
    public bool? Headless { get; init; }

    [Description("Keep the browser's sandbox on. The default is true, except as root on Linux, where it cannot be.")]
    public bool? Sandbox { get; init; }

    [
        Description("Sites that get the session's own Windows logon, such as *.corp.example."),
        NeedsAgent(AgentFeatures.WebApplications)
    ]
    public IReadOnlyList<string>? IntegratedAuth { get; init; }

    [
        Description("Files on the controller with certificate authorities that the browser is to trust."),
        LocalPath,
        NeedsAgent(AgentFeatures.WebApplications)
    ]
    public IReadOnlyList<string>? Authorities { get; init; }
}

/// <summary>The controller's own site.</summary>
/// <param name="Key">The hash of its certificate's public key, by which a Chromium can be told to trust it.</param>
public sealed record Intranet(string Address, string Key);
