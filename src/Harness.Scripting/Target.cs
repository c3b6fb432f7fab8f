using Harness.Protocol.Workloads;

namespace Harness.Scripting;

/// <summary>
/// A window or a control, by the keys that name one in a workload. A text alone is a part of a window's title.
/// </summary>
public sealed record Target
{
    public string? Window { get; init; }

    public string? Class { get; init; }

    public string? Control { get; init; }

    public string? Name { get; init; }

    public string? Id { get; init; }

    public string? Type { get; init; }

    public string? Text { get; init; }

    public static implicit operator Target(string window) => new() { Window = window };

    internal Condition AsCondition() =>
        new()
        {
            Window = Window,
            Class = Class,
            Control = Control,
            Name = Name,
            Id = Id,
            Type = Type,
            Text = Text,
        };

    internal Locator AsLocator() => AsCondition().AsLocator();
}
