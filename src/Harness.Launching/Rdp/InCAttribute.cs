namespace Harness.Launching.Rdp;

/// <summary>What a constant is in FreeRDP's headers. A test holds it against them.</summary>
[AttributeUsage(AttributeTargets.Field, AllowMultiple = true)]
internal sealed class InCAttribute(string expression) : Attribute
{
    public InCAttribute(string structure, string field)
        : this($"offsetof({structure}, {field})") { }

    public string Expression => expression;
}
