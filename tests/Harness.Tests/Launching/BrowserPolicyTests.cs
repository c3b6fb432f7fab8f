using Harness.Web;

namespace Harness.Tests.Launching;

public sealed class BrowserPolicyTests
{
    [Theory]
    [InlineData("RemoteDebuggingAllowed", 0, false, true)]
    [InlineData("RemoteDebuggingAllowed", 1, true, false)]
    [InlineData("DeveloperToolsAvailability", 2, false, true)]
    [InlineData("ProxySettings", "{}", true, true)]
    [InlineData("ProxySettings", "{}", false, false)]
    public void A_policy_that_defeats_the_browser_s_use_is_named(
        string policy,
        object value,
        bool limitsSites,
        bool isObstacle
    ) =>
        Assert.Equal(
            isObstacle,
            BrowserPolicies.Obstacle(name => name == policy ? value : null, limitsSites) is not null
        );
}
