using System.Diagnostics;
using System.Security.Cryptography;
using System.Text;
using Harness.Launching.Processes;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Microsoft.Win32;

namespace Harness.Launching.Connectors;

/// <summary>Windows' own client. Each user's password is in a file of its own, because launches that overlap would overwrite a shared cmdkey entry.</summary>
internal sealed class MstscConnector(LaunchSetup setup) : IConnector
{
    private const string ClientKey = @"Software\Microsoft\Terminal Server Client";

    private readonly IReadOnlyList<string> _command = setup.Target.Client ?? ["mstsc"];

    public static IEnumerable<(string Key, string Message)> Check(Target target) =>
        FreeRdpOptions
            .Check(target)
            .Concat(
                target.Certificate is { } certificate && !FreeRdpOptions.Ignores(certificate)
                    ?
                    [
                        (
                            "certificate",
                            "mstsc cannot pin a certificate. Make Windows trust it, or set target.certificate to ignore."
                        ),
                    ]
                    : []
            );

    public async Task<string> PrepareAsync(CancellationToken cancel)
    {
        var program = (OperatingSystem.IsWindows() ? Programs.Find(_command[0]) : null)
            ?? throw new RunFailedException(
                $"'{_command[0]}' was not found. It needs a Windows launcher; elsewhere use the rdp connector."
            );
        await Reachability.RequireRdpAsync(setup.Target, cancel);
        return $"mstsc {FileVersionInfo.GetVersionInfo(program).FileVersion}";
    }

    public IEnumerable<string> Obstacles() =>
        Obstacles((key, name) => OperatingSystem.IsWindows() ? Registry.GetValue(key, name, null) as int? : null);

    public Client Open(SessionOrder order)
    {
        var path = Path.Combine(setup.Scratch, $"{Guid.NewGuid():N}.rdp");
        var secret = OperatingSystem.IsWindows()
            ? ProtectedData.Protect(
                Encoding.Unicode.GetBytes(order.Account.Password ?? ""),
                null,
                DataProtectionScope.CurrentUser
            )
            : [];
        PrivateFile.Write(
            path,
            [.. Encoding.Unicode.Preamble, .. Encoding.Unicode.GetBytes(RdpFile(setup.Target, order.Account, secret))]
        );
        var client = new ChildProcess([_command[0], path, .. _command.Skip(1)], setup.CleanEnvironment());
        return new Client(FollowAsync(client, path), Client.Ending(client, 2000));
    }

    public ValueTask DisposeAsync() => default;

    internal static IEnumerable<string> Obstacles(Func<string, string, int?> read)
    {
        const string Policy = @"HKEY_LOCAL_MACHINE\Software\Policies\Microsoft\Windows NT\Terminal Services\Client",
            Own = $@"HKEY_CURRENT_USER\{ClientKey}",
            Suppress = "RemoteDesktop_SuppressWhenMinimized";
        if (read(Policy, "RedirectionWarningDialogVersion") != 1 || read(Own, "RdpLaunchConsentAccepted") != 1)
            yield return $"Since April 2026, mstsc stops at a dialog for each unsigned .rdp file. Set the DWORD RedirectionWarningDialogVersion to 1 in {Policy}, and RdpLaunchConsentAccepted to 1 in {Own}.";
        if ((read(Own, Suppress) ?? read($@"HKEY_LOCAL_MACHINE\{ClientKey}", Suppress)) != 2)
            yield return $"A minimised mstsc tells its host to stop drawing, which breaks desktop steps and flatters the host. Set the DWORD {Suppress} to 2 in {Own}.";
        if ((read(Policy[..^7], "DisablePasswordSaving") ?? 0) != 0)
            yield return "The policy 'Do not allow passwords to be saved' makes mstsc ask for each password. Lift it on the launcher.";
    }

    internal static string RdpFile(Target target, Account account, byte[] protectedPassword)
    {
        var size = target.ResolutionOrDefault().Split('x');
        string?[] lines =
        [
            $"full address:s:{target.Address}",
            $"username:s:{account.Name}",
            $"password 51:b:{Convert.ToHexString(protectedPassword)}",
            "prompt for credentials:i:0",
            // Never 2, which asks.
            $"authentication level:i:{(target.Certificate is null ? 1 : 0)}",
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
            .. target.LoadBalanceInfo is { } info
                ? [$"loadbalanceinfo:s:{info}", "use redirection server name:i:1"]
                : Array.Empty<string>(),
            .. target.Gateway is { } gateway
                ?
                [
                    $"gatewayhostname:s:{gateway}",
                    "gatewayusagemethod:i:1",
                    "gatewayprofileusagemethod:i:1",
                    "gatewaycredentialssource:i:0",
                    "promptcredentialonce:i:1",
                ]
                : new[] { "gatewayusagemethod:i:0" },
        ];
        return string.Join("\r\n", lines) + "\r\n";
    }

    /// <summary>It shows its errors in a dialog and stays running, so an exit says little.</summary>
    private static async Task<ClientExit> FollowAsync(ChildProcess client, string path)
    {
        await client.Exited;
        PrivateFile.Remove(path);
        return new(SessionEnd.LauncherFailed, $"mstsc {client.DescribeExit()}");
    }
}
