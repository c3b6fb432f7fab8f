namespace Harness.Protocol.Settings;

/// <summary>A number of bytes, written with a unit such as 512KB.</summary>
[AttributeUsage(AttributeTargets.Property)]
public sealed class BytesAttribute : Attribute;

/// <summary>A path on the controller's machine, relative to the file that names it.</summary>
[AttributeUsage(AttributeTargets.Property)]
public sealed class LocalPathAttribute : Attribute;

/// <summary>The key that a bare value stands for: <c>think: 5s</c> is <c>think: { min: 5s }</c>.</summary>
[AttributeUsage(AttributeTargets.Property)]
public sealed class ShorthandAttribute : Attribute;

/// <summary>A key of a workload that only an agent with this feature knows.</summary>
[AttributeUsage(AttributeTargets.Property)]
public sealed class NeedsAgentAttribute(string feature) : Attribute
{
    public string Feature => feature;
}

/// <summary>
/// A share, written as a fraction or as a percentage: <c>0.1</c> and <c>10%</c> are the same. Its range is in
/// fractions.
/// </summary>
[AttributeUsage(AttributeTargets.Property)]
public sealed class ShareAttribute : Attribute;
