using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Protocol.Settings;

namespace Harness.Protocol.Workloads;

public sealed record Repeat : StepAction
{
    [Description("How many times."), Required, Range(1, 10_000)]
    public int Times { get; init; }

    [Description("What is repeated."), Required]
    public IReadOnlyList<Step> Steps { get; init; } = [];
}

/// <summary>One of the ways of a <c>choose</c> step.</summary>
public sealed record Branch
{
    [Description("How likely this branch is, relative to the others."), Range(0.001, 1000)]
    public double Weight { get; init; } = 1;

    [Description("The steps to do when this branch is chosen."), Required]
    public IReadOnlyList<Step> Steps { get; init; } = [];
}

/// <summary>
/// Something on the screen: an element of the page, or a window or a control as in a <see cref="Locator"/>.
/// </summary>
public sealed record Condition
{
    [Description("An element of the browser's page.")]
    public string? Element { get; init; }

    [Description("The frame that holds the element.")]
    public string? Frame { get; init; }

    [Description("A part of a window's title."), Shorthand]
    public string? Window { get; init; }

    [Description("A part of a window's class.")]
    public string? Class { get; init; }

    [Description("A part of a control's class.")]
    public string? Control { get; init; }

    [Description("A control's whole name or caption.")]
    public string? Name { get; init; }

    [Description("A control's number or automation id.")]
    public string? Id { get; init; }

    [Description("A control's type.")]
    public string? Type { get; init; }

    [Description("Text that it must hold.")]
    public string? Text { get; init; }

    [Description("It must not be there.")]
    public bool Gone { get; init; }

    [Description("How long to wait for the condition. The default is to look once."), Range(0, 3600)]
    public TimeSpan Within { get; init; }

    public Locator AsLocator() =>
        new()
        {
            Window = Window,
            Class = Class,
            Control = Control,
            Name = Name,
            Id = Id,
            Type = Type,
            Text = Text,
            Gone = Gone,
        };
}

public sealed record Remember
{
    [Description("The value's name. Later steps use it as {value.NAME}."), Required, Shorthand]
    public string As { get; init; } = "";

    [Description("A regular expression. Only its first group is kept, or without a group what it matches.")]
    public string? Pattern { get; init; }
}
