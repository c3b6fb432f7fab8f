namespace Harness.Testing;

/// <summary>Synthetic Process Monitor exports.</summary>
internal static class SyntheticTrace
{
    public const string Secret = "TOKEN=hunter2";

    private const string Header =
        "\"Time of Day\",\"Process Name\",\"PID\",\"Operation\",\"Path\","
        + "\"Result\",\"Detail\",\"Duration\",\"User\",\"TID\"\r\n";

    public static string Of(IEnumerable<string> rows) => Header + string.Concat(rows);

    public static string Row(
        DateTime at,
        string operation,
        double ms,
        string path = @"HKCU\Software\Policies\Value",
        string process = "svchost.exe",
        int id = SyntheticLogon.PolicyService,
        int thread = 1,
        string user = @"LAB\ann"
    ) =>
        $"\"{at:h:mm:ss.fffffff tt}\",\"{process}\",\"{id}\",\"{operation}\",\"{path}\",\"SUCCESS\","
        + $"\"Type: REG_SZ, Data: \"\"{Secret}\"\"\r;\tmore\",\"{ms / 1000:0.0000000}\",\"{user}\",\"{thread}\"\r\n";

    /// <summary>Its Group Policy Registry extension spends a tenth of its time reading, and half writing.</summary>
    public static IEnumerable<string> During(SyntheticLogon logon) =>
        Enumerable
            .Range(0, 10)
            .SelectMany(i =>
            {
                var at = logon.Start.UtcDateTime.AddMilliseconds(
                    logon.PolicyAt + 260 + logon.RegistryMs + (i * logon.PreferencesMs / 11.0)
                );
                return new[]
                {
                    Row(at, "RegSetValue", logon.PreferencesMs / 20.0, thread: 5000 + logon.Number),
                    Row(at, "RegQueryValue", logon.PreferencesMs / 100.0, thread: 5000 + logon.Number),
                    Row(at, "RegOpenKey", 1, process: "other.exe", id: 7),
                };
            });
}
