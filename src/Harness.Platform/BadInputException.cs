namespace Harness.Protocol;

/// <summary>
/// Something the user wrote or named is wrong. Each problem is a whole message, fit to print as it is.
/// </summary>
public sealed class BadInputException(IReadOnlyList<string> problems) : Exception(string.Join('\n', problems))
{
    public BadInputException(string problem)
        : this([problem]) { }

    public IReadOnlyList<string> Problems { get; } = problems;
}
