using System.Runtime.Versioning;
using Harness.Control.Checking;
using Harness.Control.Esxi;
using Harness.Control.Experiments;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Protocol;

namespace Harness.Tests.Control;

[UnsupportedOSPlatform("windows")]
public sealed class HookRuleTests : HookedTest
{
    [Fact]
    public async Task Check_and_run_warn_of_a_misspelt_placeholder_and_name_the_right_one()
    {
        var plan = Plan("hooks.apply=[echo, '{config}']");
        var said = new List<string>();
        await using var hypervisors = new PlanHypervisors(plan, said.Add, TimeProvider.System);

        var checks = await Preflight.RunAsync(plan, logOn: false, default);
        var preparer = await HostPreparer.OpenAsync(plan, Folder, null, hypervisors, Context with { Say = said.Add });
        var notes = await preparer.PrepareAsync(plan.Variants[0], monitors: 0, default);

        const string Warning = @"^warning unknown-placeholder: .*\{config\}.* Did you mean \{configuration\}\?";
        Assert.Matches(Warning, checks.Last(check => check.Name == "hooks").Detail);
        Assert.Matches(Warning, said[0]);
        Assert.Equal("unknown-placeholder", Assert.Single(notes).Id);
    }

    [Theory]
    [InlineData("--to={Configuration}", true)]
    [InlineData("{name}", true)]
    [InlineData("{configuration}-{configuration}", false)]
    [InlineData("echo ${HOME} {} {a,b} @{a} { reboot }", false)]
    [InlineData("Invoke-Command {Restart-Computer}", false)]
    public void A_scripts_own_braces_are_no_placeholder(string argument, bool warns) =>
        Assert.Equal(
            warns,
            HookRules.UnknownPlaceholders(Plan($"hooks.reset=[echo, '{argument}']").Variants) is not null
        );

    [Fact]
    public async Task A_hook_saved_with_CRLF_is_refused_before_anything_is_applied()
    {
        File.SetUnixFileMode(
            Scratch.Write("back.sh", "#!/bin/sh\r\ntrue\r\n"),
            UnixFileMode.UserRead | UnixFileMode.UserExecute
        );

        var refusal = await Assert.ThrowsAsync<BadInputException>(() =>
            Experiment.RunAsync(Plan("hooks.restore=[./back.sh]"), Folder, Context)
        );

        Assert.Contains("back.sh has Windows line ends (CRLF)", refusal.Message);
        Assert.Empty(Hooked);
    }

    [Fact]
    public async Task A_script_with_CRLF_that_fails_in_a_shell_has_its_line_ends_named()
    {
        Scratch.Write("switch.sh", "true\r\n");

        await Experiment.RunAsync(Plan("hooks.apply=[sh, switch.sh]"), Folder, Context);

        Assert.Contains("switch.sh has Windows line ends (CRLF)", Journal.Read(Folder).Attempts[0].Reason);
    }
}
