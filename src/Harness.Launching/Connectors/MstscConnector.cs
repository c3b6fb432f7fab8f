using System.Diagnostics;
using System.Security.Cryptography;
using System.Text;
using Harness.Launching.Processes;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Connectors;

/// <summary>
/// Windows' own client. Each user's password is in a file of its own, because launches that overlap would overwrite a
/// shared cmdkey entry.
/// </summary>
internal sealed class MstscConnector(LaunchSetup setup) : IConnector
{
    private readonly IReadOnlyList<string> _command = setup.Target.Client ?? ["mstsc"];
    private readonly RdpFileSigner? _signer = setup.Target.SignWith is { } thumbprint
        ? new(thumbprint, setup.CleanEnvironment())
        : null;

    public static IEnumerable<(string Key, string Message)> Check(Target target)
    {
        foreach (var problem in FreeRdpOptions.Check(target))
            yield return problem;
        if (target.Certificate is { } certificate && !FreeRdpOptions.Ignores(certificate))
        {
            yield return (
                "certificate",
                "mstsc cannot pin a certificate. Make Windows trust it, or set target.certificate to ignore."
            );
        }

        if (target.SignWith is { } thumbprint && !RdpFileSigner.IsThumbprint(thumbprint))
            yield return ("sign_with", "target.sign_with must be a thumbprint of 40 or 64 hexadecimal digits.");
    }

    public async Task<string> PrepareAsync(CancellationToken cancel)
    {
        var program = OperatingSystem.IsWindows() ? Programs.Find(_command[0]) : null;
        if (program is null)
        {
            throw new RunFailedException(
                $"'{_command[0]}' was not found. It needs a Windows launcher; elsewhere use the rdp connector."
            );
        }

        await Reachability.RequireRdpAsync(setup.Target, cancel);
        if (_signer is not null)
        {
            // A certificate that cannot sign then shows before any logon.
            var trial = WriteFile(new Account("user", null));
            await _signer.SignAsync(trial, cancel);
            PrivateFile.Remove(trial);
        }
        return $"mstsc {FileVersionInfo.GetVersionInfo(program).FileVersion}";
    }

    public IEnumerable<string> Obstacles() =>
        MstscPolicies.Obstacles(MstscPolicies.ReadRegistry, signsFiles: _signer is not null);

    public Client Open(SessionOrder order)
    {
        var path = WriteFile(order.Account);
        var started = StartAsync(order, path);

        async Task<string?> CloseAsync(TimeSpan limit)
        {
            await ((Task)started).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            if (!started.IsCompletedSuccessfully)
                return null;
            var end = Client.CloserFor(started.Result, Client.GraceMs);
            return await end(limit);
        }

        return new Client(FollowAsync(started, path), CloseAsync)
        {
            Started = started,
            LastWords = () => started.IsCompletedSuccessfully ? started.Result.LastWords : "",
        };
    }

    public ValueTask DisposeAsync() => default;

    internal static string RdpFile(Target target, Account account, byte[] protectedPassword)
    {
        var size = target.ResolutionOrDefault().Split('x');
        // Level 1 refuses a certificate that is not trusted, and 0 takes any. Never 2, which asks.
        var authenticationLevel = target.Certificate is null ? 1 : 0;
        List<string> lines =
        [
            $"full address:s:{target.Address}",
            $"username:s:{account.Name}",
            $"password 51:b:{Convert.ToHexString(protectedPassword)}",
            "prompt for credentials:i:0",
            $"authentication level:i:{authenticationLevel}",
            "screen mode id:i:1",
            $"desktopwidth:i:{size[0]}",
            $"desktopheight:i:{size[1]}",
            "dynamic resolution:i:0",
            "autoreconnection enabled:i:0",
            "disableconnectionsharing:i:1",
            "redirectclipboard:i:0",
            "redirectprinters:i:0",
            "redirectsmartcards:i:0",
            "redirectwebauthn:i:0",
            "redirectcomports:i:0",
            "drivestoredirect:s:",
            "audiomode:i:2",
        ];

        if (target.LoadBalanceInfo is { } info)
        {
            lines.Add($"loadbalanceinfo:s:{info}");
            lines.Add("use redirection server name:i:1");
        }

        if (target.Gateway is { } gateway)
        {
            lines.Add($"gatewayhostname:s:{gateway}");
            lines.Add("gatewayusagemethod:i:1");
            lines.Add("gatewayprofileusagemethod:i:1");
            lines.Add("gatewaycredentialssource:i:0");
            lines.Add("promptcredentialonce:i:1");
        }
        else
        {
            lines.Add("gatewayusagemethod:i:0");
        }

        return string.Join("\r\n", lines) + "\r\n";
    }

    /// <summary>mstsc shows its errors in a dialog and stays running, so an exit says little.</summary>
    private static async Task<ClientExit> FollowAsync(Task<ChildProcess> started, string path)
    {
        try
        {
            var client = await started;
            await client.Exited;
            return new(SessionEnd.LauncherFailed, $"mstsc {client.DescribeExit()}");
        }
        catch (RunFailedException error)
        {
            return new(SessionEnd.LauncherFailed, error.Message);
        }
        finally
        {
            PrivateFile.Remove(path);
        }
    }

    private string WriteFile(Account account)
    {
        var path = Path.Combine(setup.Scratch, $"{Guid.NewGuid():N}.rdp");
        var password = Encoding.Unicode.GetBytes(account.Password ?? "");
        var secret = OperatingSystem.IsWindows()
            ? ProtectedData.Protect(password, null, DataProtectionScope.CurrentUser)
            : [];
        var text = RdpFile(setup.Target, account, secret);
        PrivateFile.Write(path, [.. Encoding.Unicode.Preamble, .. Encoding.Unicode.GetBytes(text)]);
        return path;
    }

    private async Task<ChildProcess> StartAsync(SessionOrder order, string path)
    {
        if (_signer is not null)
            await order.StageAsync("sign the .rdp file", () => _signer.SignAsync(path, CancellationToken.None));
        return ChildProcess.StartClient([_command[0], path, .. _command.Skip(1)], setup.CleanEnvironment());
    }
}
