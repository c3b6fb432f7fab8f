using System.Text.RegularExpressions;
using Harness.Protocol.Messages;

namespace Harness.Launching.Connectors;

/// <summary>
/// Follows one client's log. Its error names say more than its exit codes, which overlap and differ by version.
/// </summary>
internal sealed partial class FreeRdpLog
{
    private const int UserLoggedOffExitCode = 12;

    private readonly TaskCompletionSource _connected = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly TaskCompletionSource<string> _error = new(TaskCreationOptions.RunContinuationsAsynchronously);

    public Task Connected => _connected.Task;

    /// <summary>Gives the name of the first error.</summary>
    public Task<string> Error => _error.Task;

    public void Read(string line)
    {
        // Both versions log this when the connection sequence is complete.
        if (line.Contains("Local framebuffer format", StringComparison.Ordinal))
            _connected.TrySetResult();
        else if (ErrorName().Match(line) is { Success: true } error)
            _error.TrySetResult(error.Value);
    }

    public ClientExit Explain(int exitCode, string lastLine)
    {
        if (Error.IsCompleted)
            return Explain(Error.Result);
        if (exitCode == UserLoggedOffExitCode)
            return Explain("ERRINFO_LOGOFF_BY_USER");
        return new ClientExit(SessionEnd.LauncherFailed, $"FreeRDP exited with code {exitCode}: {lastLine}");
    }

    /// <param name="name">One of FreeRDP's names for errors, such as ERRCONNECT_LOGON_FAILURE.</param>
    public static ClientExit Explain(string name)
    {
        var (meaning, why) = name switch
        {
            _ when AboutTheAccount().IsMatch(name) => (
                SessionEnd.Rejected,
                "the server rejected the password or the account"
            ),
            "ERRCONNECT_TLS_CONNECT_FAILED" => (
                SessionEnd.LauncherFailed,
                "TLS failed; if the server's certificate is not trusted, put its fingerprint in target.certificate"
            ),
            "ERRCONNECT_CONNECT_TRANSPORT_FAILED" => (
                SessionEnd.Refused,
                "the server closed the connection, which is how some servers answer a wrong password"
            ),
            "ERRCONNECT_ACTIVATION_TIMEOUT" => (
                SessionEnd.TimedOut,
                "the server did not finish the connection in time"
            ),
            _ when name.StartsWith("ERRINFO_LICENSE_", StringComparison.Ordinal) => (
                SessionEnd.Unlicensed,
                "the server has no licence for this client"
            ),
            _ when name.StartsWith("ERRINFO_CB_", StringComparison.Ordinal) => (
                SessionEnd.BrokerRefused,
                "the connection broker found no host"
            ),
            "ERRINFO_LOGOFF_BY_USER" => (
                SessionEnd.Refused,
                "the server ended the session; with xrdp that is also how a wrong password or a session limit looks"
            ),
            _ when name.StartsWith("ERRINFO", StringComparison.Ordinal) => (
                SessionEnd.Refused,
                "the server ended the connection"
            ),
            _ => (SessionEnd.LauncherFailed, "the client could not connect"),
        };
        return new ClientExit(meaning, $"{why} ({name})");
    }

    [GeneratedRegex("ERR(CONNECT|INFO)_(?!SUCCESS|NONE)[A-Z_]+")]
    private static partial Regex ErrorName();

    [GeneratedRegex(
        "AUTHENTICATION_FAILED|LOGON_FAILURE|PASSWORD|ACCOUNT_|ACCESS_DENIED|"
            + "CLIENT_REVOKED|LOGON_TYPE|CREDENTIALS|INSUFFICIENT_PRIVILEGES"
    )]
    private static partial Regex AboutTheAccount();
}
