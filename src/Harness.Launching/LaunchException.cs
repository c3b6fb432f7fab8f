using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching;

/// <summary>A logon that ended before its client was started. The message goes on from "failed: ".</summary>
internal sealed class LaunchException(SessionEnd meaning, string detail) : Exception(detail)
{
    public ClientExit Exit => new(meaning, Message);

    /// <summary>
    /// What an error during a logon means for its session. Any other kind is the launcher's own failure.
    /// </summary>
    public static ClientExit ExitOf(Exception error) =>
        error is LaunchException known ? known.Exit : new ClientExit(SessionEnd.LauncherFailed, error.Message);

    /// <summary>For a logon that opens no session, but only asks the broker about an account.</summary>
    public RunFailedException Of(Account account) =>
        new($"The logon of {account} failed: {Message.TrimEnd('.')}.")
        {
            EndangersAccounts = meaning == SessionEnd.Rejected,
        };
}
