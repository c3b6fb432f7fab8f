using Harness.Protocol;

namespace Harness.EndToEnd;

public sealed class PowerShellTests : ProductTest
{
    [Fact]
    public async Task The_Windows_scripts_pass_their_tests_in_PowerShell()
    {
        var pwsh = Programs.Find("pwsh") ?? Programs.Find(Repository.PathOf("artifacts/test-tools/pwsh"));
        Repository.Require(pwsh is not null, "PowerShell 7");

        var tests = await Start(
                [pwsh!, "-NoProfile", "-File", Repository.PathOf("tests/powershell/Test-Scripts.ps1")],
                ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
                ("POWERSHELL_UPDATECHECK", "Off")
            )
            .ExitsWith(0);

        Assert.Matches("[1-9][0-9] passed, 0 failed", tests.Output);
    }
}
