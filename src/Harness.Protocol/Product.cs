namespace Harness.Protocol;

public static class Product
{
    /// <summary>Its agents do not tell their version when they check in.</summary>
    public const string FirstVersion = "0.1.0";

    public static string Version { get; } = typeof(Product).Assembly.GetName().Version!.ToString(3);
}
