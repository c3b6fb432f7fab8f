using Harness.Agent.Machine;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Tests.Analysis;

public sealed class MitigationLabelTests
{
    private const string Wrong = "wrong-mitigations";
    private const string Unverified = "mitigations-unverified";

    [Theory]
    [InlineData(0x4001u, 0x31u, null, Wrong)]
    [InlineData(0x10001u, 0x20u, null, Wrong)]
    [InlineData(0x2u, 0x30u, Wrong, null)]
    [InlineData(0x2u, 0x20u, Wrong, null)]
    [InlineData(0x2u, 0x31u, Wrong, Wrong)]
    [InlineData(0x4u, 0x31u, Wrong, Wrong)]
    [InlineData(null, null, Unverified, Unverified)]
    public void Windows_is_judged_by_its_kernel_and_not_by_its_registry(
        uint? control,
        uint? shadow,
        string? ifOn,
        string? ifOff
    )
    {
        var facts = MitigationFlags.Decode(control, shadow, overrides: 3, mask: 3).ToArray();

        Assert.Equal(ifOn, Judge(GuestMitigations.On, facts)?.Id);
        Assert.Equal(ifOff, Judge(GuestMitigations.Off, facts)?.Id);
        Assert.Null(Judge(null, facts));
    }

    [Theory]
    [InlineData("Mitigation: Enhanced / Automatic IBRS; BHI: Vulnerable", null)]
    [InlineData("Vulnerable; IBPB: disabled", Wrong)]
    [InlineData("Not affected", Unverified)]
    public void Linux_is_judged_by_the_first_word(string spectre, string? ifOn) =>
        Assert.Equal(ifOn, Judge(GuestMitigations.On, ("spectre_v2", spectre), ("meltdown", "Not affected"))?.Id);

    [Fact]
    public void One_host_that_contradicts_the_label_makes_the_run_invalid()
    {
        var run = Synthetic.Ramp(sessions: 5, knee: 4);
        run = run with { Setup = run.Setup with { Mitigations = GuestMitigations.On } };
        var stray = new Machine("rdsh02", MachineRole.SessionHost, 0, FactsOf([("Spectre v2", "off, by policy")]));

        var unverified = RunAnalysis.Analyze(run);
        var contradicted = RunAnalysis.Analyze(run with { Machines = [.. run.Machines, stray] });

        Assert.True(unverified.Valid);
        Assert.Contains(unverified.Findings, finding => finding.Id == Unverified);
        Assert.False(contradicted.Valid);
        Assert.Contains("rdsh02 has Spectre v2 'off, by policy'", contradicted.Findings[0].Message);
    }

    private static Finding? Judge(GuestMitigations? label, params (string Name, string Text)[] facts) =>
        MitigationLabel.Of(label, [("rdsh01", FactsOf(facts))]);

    private static Dictionary<string, string> FactsOf((string Name, string Text)[] facts) =>
        facts.ToDictionary(fact => Facts.Mitigation + fact.Name, fact => fact.Text);
}
