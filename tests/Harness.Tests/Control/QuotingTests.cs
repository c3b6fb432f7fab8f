using Harness.Control.Scenarios;
using Harness.Protocol;

namespace Harness.Tests.Control;

public sealed class QuotingTests
{
    [Fact]
    public void An_account_pattern_in_double_quotes_says_to_use_single_ones_whatever_follows_the_backslash()
    {
        foreach (var letter in "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")
        {
            var pattern = $@"LAB\{letter}di{{n:000}}";
            Assert.Contains("use single quotes", Refusal($"accounts.pattern=\"{pattern}\""));
            Assert.Equal(pattern, Load($"accounts.pattern='{pattern}'").Scenario.Accounts.Pattern);
        }
    }

    [Fact]
    public void So_does_the_vSphere_user_before_its_password_is_tried() =>
        Assert.Contains(
            "use single quotes",
            Refusal("""vsphere={ address: '127.0.0.1:1', user: "LAB\admin", password: { env: UNUSED } }""")
        );

    private static Plan Load(string setting) =>
        ScenarioFile.Load(Repository.PathOf("scenarios/quickstart.yaml"), [setting]);

    private static string Refusal(string setting) => Assert.Throws<BadInputException>(() => Load(setting)).Message;
}
