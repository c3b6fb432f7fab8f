using Harness.Agent.Machine;

namespace Harness.Tests.Agent;

public sealed class InstalledSoftwareTests
{
    [Fact]
    public void A_program_keeps_its_fact_when_its_name_holds_its_version()
    {
        var facts = InstalledSoftware.Describe([
            ("Citrix Virtual Apps and Desktops 7 2402 - Virtual Delivery Agent", "2402.0.100.629"),
            ("Microsoft FSLogix Apps", "2.9.8884"),
            ("Microsoft FSLogix Apps RuleEditor", "2.9.8884"),
            ("Payroll for user001", "1"),
        ]);

        Assert.Equal(
            [("software: Virtual Delivery Agent", "2402.0.100.629"), ("software: FSLogix", "2.9.8884")],
            facts
        );
    }
}
