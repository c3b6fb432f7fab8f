namespace Harness.Analysis.Findings;

public enum Severity
{
    Info,
    Warning,

    /// <summary>The run is invalid, and gives no capacity.</summary>
    Error,
}

/// <param name="Message">What happened, with the evidence, and why it matters.</param>
public sealed record Finding(string Id, Severity Severity, string Message, string Remedy)
{
    /// <summary>
    /// Present when it makes the capacity doubtful: why, as a short clause that can follow "provisional, because".
    /// Every density that rests on that capacity is then provisional.
    /// </summary>
    public string? Doubt { get; init; }

    public static Finding Info(string id, string message, string remedy) => new(id, Severity.Info, message, remedy);

    public static Finding Warning(string id, string message, string remedy) =>
        new(id, Severity.Warning, message, remedy);

    public static Finding Error(string id, string message, string remedy) => new(id, Severity.Error, message, remedy);

    /// <summary>The same trouble in several configurations is one finding. The gravest come first.</summary>
    public static IReadOnlyList<Finding> Merge(IEnumerable<Finding?> findings)
    {
        var merged = findings.OfType<Finding>().GroupBy(finding => finding.Id).Select(JoinMessages);
        return [.. merged.OrderByDescending(finding => finding.Severity)];
    }

    private static Finding JoinMessages(IEnumerable<Finding> alike)
    {
        var messages = alike.Select(finding => finding.Message).Distinct();
        return alike.First() with { Message = string.Join(' ', messages) };
    }
}
