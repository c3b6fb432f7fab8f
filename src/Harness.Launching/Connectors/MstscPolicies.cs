using Microsoft.Win32;

namespace Harness.Launching.Connectors;

/// <summary>Settings of a Windows launcher that make mstsc wait for a person.</summary>
internal static class MstscPolicies
{
    private const string Policies = @"Software\Policies\Microsoft\Windows NT\Terminal Services";
    private const string MachinePolicies = $@"HKEY_LOCAL_MACHINE\{Policies}";
    private const string UserPolicies = $@"HKEY_CURRENT_USER\{Policies}";
    private const string MachineSettings = @"HKEY_LOCAL_MACHINE\Software\Microsoft\Terminal Server Client";
    private const string UserSettings = @"HKEY_CURRENT_USER\Software\Microsoft\Terminal Server Client";
    private const string Suppress = "RemoteDesktop_SuppressWhenMinimized";

    public static object? ReadRegistry(string key, string name) =>
        OperatingSystem.IsWindows() ? Registry.GetValue(key, name, null) : null;

    /// <param name="read">Gets a key and a value's name.</param>
    /// <returns>Each setting that is in the way, with its remedy.</returns>
    public static IEnumerable<string> Obstacles(Func<string, string, object?> read, bool signsFiles)
    {
        object?[] Policy(string name) => [read(MachinePolicies, name), read(UserPolicies, name)];

        if (signsFiles)
        {
            var trustsPublisher = Policy("TrustedCertThumbprints").Any(list => list is string { Length: > 0 });
            if (!trustsPublisher)
            {
                yield return "mstsc stops at a dialog for a signed .rdp file, because it trusts no publisher. "
                    + "Add the certificate of target.sign_with to the policy "
                    + "'Specify thumbprints of certificates representing trusted .rdp publishers'.";
            }
        }
        else if (Policy("AllowUnsignedFiles").Contains(0))
        {
            yield return "The policy 'Allow .rdp files from unknown publishers' is disabled, "
                + "so mstsc refuses unsigned files. "
                + "Set target.sign_with to the thumbprint of a trusted publisher's certificate, "
                + "or lift the policy on the launcher.";
        }
        else if (read($@"{MachinePolicies}\Client", "RedirectionWarningDialogVersion") is not 1)
        {
            yield return "Since April 2026, mstsc stops at a dialog for each unsigned .rdp file. "
                + "Set target.sign_with, or set the DWORD RedirectionWarningDialogVersion to 1 "
                + $@"in {MachinePolicies}\Client, which Microsoft may stop honouring.";
        }

        if (read(UserSettings, "RdpLaunchConsentAccepted") is not 1)
        {
            yield return "Since April 2026, mstsc asks each user for consent before it opens a first .rdp file. "
                + $"Set the DWORD RdpLaunchConsentAccepted to 1 in {UserSettings}.";
        }

        var whenMinimised = read(UserSettings, Suppress) ?? read(MachineSettings, Suppress);
        if (whenMinimised is not 2)
        {
            yield return "A minimised mstsc tells its host to stop drawing, "
                + "which breaks desktop steps and flatters the host. "
                + $"Set the DWORD {Suppress} to 2 in {UserSettings}.";
        }

        if (Policy("DisablePasswordSaving").Any(value => value is int and not 0))
        {
            yield return "The policy 'Do not allow passwords to be saved' makes mstsc ask for each password. "
                + "Lift it on the launcher.";
        }
    }
}
