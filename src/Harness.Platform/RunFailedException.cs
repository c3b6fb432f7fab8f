namespace Harness.Protocol;

/// <summary>
/// The input was sound, but a machine or a program did not do its part. The message includes the remedy.
/// </summary>
public sealed class RunFailedException(string message) : Exception(message)
{
    /// <summary>Waiting may help, as with a host that is restarting.</summary>
    public bool MayPass { get; init; }

    /// <summary>A password was rejected, so another try could lock an account.</summary>
    public bool EndangersAccounts { get; init; }
}
