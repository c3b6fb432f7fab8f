using System.Text.RegularExpressions;
using Harness.Launching.Processes;
using Harness.Protocol;

namespace Harness.Launching.Connectors;

/// <summary>Real RDP logons through FreeRDP's stock client, version 2 or 3.</summary>
internal sealed partial class FreeRdpConnector(LaunchSetup setup) : IConnector
{
    /// <summary>Versions 3.0 up to this one drop a gateway's port.</summary>
    private const int LastMinorToIgnoreGatewayPort = 12;

    private static readonly TimeSpan VersionLimit = TimeSpan.FromSeconds(30);

    private static readonly string[] UsualNames =
    [
        "xfreerdp3",
        "xfreerdp",
        "sdl3-freerdp",
        "sdl2-freerdp",
        "sdl-freerdp",
        "wfreerdp",
    ];

    private readonly Dictionary<string, string?> _environment = setup.CleanEnvironment();
    private VirtualDisplay? _display;
    private string _program = "";
    private bool _isVersion2;

    public async Task<string> PrepareAsync(CancellationToken cancel)
    {
        _program = setup.Target.Client?[0] ?? FindProgram(name => Programs.Find(name) is not null);
        await Reachability.RequireRdpAsync(setup.Target, cancel);
        if (VirtualDisplay.IsNeeded)
        {
            _display ??= await VirtualDisplay.StartAsync(setup, setup.Target.ResolutionOrDefault(), cancel);
            _display.AddTo(_environment);
        }

        _environment["WLOG_LEVEL"] = "INFO";
        if (!OperatingSystem.IsWindows())
        {
            // Into a pipe, the console log is held back until the client exits. A log file is written line by line.
            _environment["WLOG_APPENDER"] = "FILE";
            _environment["WLOG_FILEAPPENDER_OUTPUT_FILE_PATH"] = "/dev";
            _environment["WLOG_FILEAPPENDER_OUTPUT_FILE_NAME"] = "stderr";
        }

        var version = await AskVersionAsync(cancel);
        _isVersion2 = version.StartsWith("2.", StringComparison.Ordinal);
        if (Refusal(version, setup.Target, OperatingSystem.IsWindows()) is { } refusal)
            throw new RunFailedException(refusal);
        return $"FreeRDP {version}";
    }

    public Client Open(SessionOrder order)
    {
        var account = order.Account;
        var log = new FreeRdpLog();
        var options = FreeRdpOptions.For(setup.Target, account, setup.ConnectLimit, _isVersion2);

        // The password goes through standard input, where no other user can read it. Version 3 takes all options so.
        string[] command = _isVersion2 ? [_program, .. options, "/from-stdin:force"] : [_program, "/args-from:stdin"];
        string?[] inputLines = _isVersion2 ? [account.Password] : [.. options, $"/p:{account.Password}"];
        var client = ChildProcess.StartClient(command, _environment, log.Read, [account.Password]);
        client.CloseInput(string.Join('\n', inputLines) + "\n");

        return new Client(FollowAsync(client, log), Client.CloserFor(client))
        {
            Connected = OperatingSystem.IsWindows() ? null : log.Connected,
            EndsWithSession = true,
            LastWords = () => client.LastWords,
        };
    }

    public ValueTask DisposeAsync() => _display?.DisposeAsync() ?? default;

    internal static string FindProgram(Func<string, bool> isInstalled) =>
        UsualNames.FirstOrDefault(isInstalled)
        ?? throw new RunFailedException(
            "No FreeRDP client was found. "
                + "Install one (Debian: freerdp2-x11 or freerdp3-x11), or name it in target.client. "
                + "On Windows, use the mstsc connector."
        );

    /// <returns>Why this version cannot open the target's sessions, if it cannot.</returns>
    internal static string? Refusal(string version, Target target, bool isWindows)
    {
        var parts = version.Split('.');
        if (isWindows && parts is ["2", ..])
        {
            return $"On Windows, FreeRDP {version} cannot read a password from standard input. "
                + "Use the mstsc connector, or FreeRDP 3.";
        }

        var needsGatewayPort = FreeRdpOptions.GatewayPort(target) is not null;
        if (needsGatewayPort && parts is ["3", var minor, ..] && int.Parse(minor) <= LastMinorToIgnoreGatewayPort)
        {
            return $"FreeRDP {version} ignores the port of target.gateway. "
                + "Use the rdp connector, or FreeRDP 2 or 3.13 or later.";
        }

        return null;
    }

    private static async Task<ClientExit> FollowAsync(ChildProcess client, FreeRdpLog log)
    {
        // When a server hangs up during logon the client dials again, which would try a wrong password a second time.
        var first = await Task.WhenAny(log.Connected, client.Exited, log.Error);
        if (first == log.Error)
            client.Kill();
        return log.Explain(await client.Exited, client.LastLine);
    }

    private async Task<string> AskVersionAsync(CancellationToken cancel)
    {
        string? version = null;
        void ReadVersion(string line)
        {
            var found = Version().Match(line);
            if (found.Success)
                version ??= found.Groups[1].Value;
        }

        var client = ChildProcess.StartClient([_program, "--version"], _environment, ReadVersion);
        var problem = await client.FinishAsync(VersionLimit, cancel);
        if (version is not null)
            return version;

        problem ??= "printed something else";
        throw new RunFailedException(
            $"'{_program} --version' did not name FreeRDP 2 or 3; it {problem}. Check target.client and DISPLAY."
        );
    }

    [GeneratedRegex(@"FreeRDP version ([23]\.[\d.]+)")]
    private static partial Regex Version();
}
