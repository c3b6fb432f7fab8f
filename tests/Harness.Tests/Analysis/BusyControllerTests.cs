using Harness.Analysis;
using Harness.Analysis.Runs;

namespace Harness.Tests.Analysis;

public sealed class BusyControllerTests
{
    [Theory]
    [InlineData(4, null, 2, false)]
    [InlineData(6, null, 2, true)]
    [InlineData(6, 2, 2, true)]
    [InlineData(6, 1, 2, false)]
    [InlineData(110, 1, 2, true)]
    [InlineData(110, 1, 4, false)]
    [InlineData(4, 2, 1, false)]
    [InlineData(6, 1, null, true)]
    public void Only_what_does_not_fit_on_the_free_CPUs_is_taken_from_the_sessions(
        double usedPercent,
        int? sessionCpus,
        int? controllerCpus,
        bool isReported
    )
    {
        var settings = new Dictionary<string, string> { ["target.connector"] = "local" };
        if (sessionCpus is not null)
            settings["target.cpus"] = $"{sessionCpus}";
        var ramp = Synthetic.Ramp();
        var run = ramp with
        {
            Setup = new RunSetup { Settings = settings },
            Timeline = ramp.Timeline! with { ControllerCpuPercent = usedPercent, ControllerCpus = controllerCpus },
        };

        var findings = RunAnalysis.Analyze(run).Findings;

        Assert.Equal(isReported, findings.Any(finding => finding.Id == "controller-busy"));
    }
}
