namespace Harness.Analysis;

/// <summary>Binary arithmetic leaves a product such as 150 x 0.8 a hair above or below its true value.</summary>
internal static class Rounding
{
    /// <summary>More than that hair, and less than any difference that matters.</summary>
    public const double Slack = 1e-9;

    /// <summary>Rounds up, but not a whole number that is a hair too large.</summary>
    public static double Up(double value) => Math.Ceiling(value - Slack);

    /// <summary>Rounds down, but not a whole number that is a hair too small.</summary>
    public static double Down(double value) => Math.Floor(value + Slack);
}
