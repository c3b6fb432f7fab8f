using Harness.Control.Studies;
using Harness.Protocol;
using Harness.Reporting;
using Harness.Tests.Analysis;

namespace Harness.Tests.Control;

public sealed class FarmFileTests : IDisposable
{
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData("task: 900", "tsak: 900", "there is no persona 'tsak'. Did you mean 'task'?")]
    [InlineData("task: 900", "task: 1,900", "sites.east.users.task must be")]
    [InlineData("task: 900", "task: ", "'task' has no value")]
    [InlineData("task: 900", "task: -1", "sites.east.users.task must be")]
    [InlineData("task: 900", "task: 900, Task: 5", "has 'task' twice")]
    [InlineData("{ capacity: 80 }", "", "'power' has no value")]
    [InlineData("capacity: 80", "capacity: 80, from: runs", "needs either capacity or from")]
    [InlineData("capacity: 80", "from: nowhere", "does not exist. The path is relative to this file.")]
    [InlineData("capacity: 80", "capacity: 80, configuration: a", "it needs from")]
    [InlineData("capacity: 80", "capacity: 1", "persona power leaves room for less than one user")]
    [InlineData("cores: 64, ", "", "Hypervisor is priced per core, so host.cores is needed")]
    [InlineData("per: core", "per: socket", "must be one of site, host, core, user, concurrent-user")]
    [InlineData("headroom: 0.2", "headroom: 20", "headroom must be")]
    [InlineData("1024GB", "1024", "a size such as 48GB or 1.5TB")]
    public void A_mistake_is_named(string right, string wrong, string message)
    {
        var error = Assert.Throws<BadInputException>(() => Farms.Read(Farms.TwoSites.Replace(right, wrong)));

        Assert.Contains(message, error.Message);
    }

    [Theory]
    [InlineData("personas: { p: { capacity: 9 } }\nsites: { a: {} }", "no site has any users")]
    [InlineData(
        "personas: { p: { capacity: 9 } }\nsites: { a: { users: { p: 1 } } }\nfailover: site",
        "at least two sites"
    )]
    public void A_farm_that_cannot_be_sized_is_refused(string yaml, string message) =>
        Assert.Contains(message, Assert.Throws<BadInputException>(() => Farms.Read(yaml)).Message);

    [Theory]
    [InlineData("task: 900", "TASK: 900")]
    [InlineData("headroom: 0.2", "headroom: 20%")]
    [InlineData("1024GB", "1.5 TB")]
    [InlineData("per: user", "per: concurrent_user")]
    [InlineData("per: user", "per: Concurrent-User")]
    [InlineData("\n", "\r\n")]
    public void Another_spelling_gives_the_same_farm(string usual, string other)
    {
        var farm = Farms.Read(Farms.TwoSites.Replace(usual, other));

        Assert.Equal((25, 1_560_000), (farm.Hosts, farm.TotalCost));
    }

    [Fact]
    public void A_flag_wins_over_the_file()
    {
        var file = _scratch.Write("farm.yaml", Farms.TwoSites);

        Assert.Equal(27, FarmFile.Design(file, [("spares", "2")], new StudyOptions()).Hosts);
        var error = Assert.Throws<BadInputException>(() =>
            FarmFile.Design(file, [("spares", "x")], new StudyOptions())
        );
        Assert.StartsWith("--spares: spares must be", error.Message);
    }

    [Fact]
    public void Runs_are_found_beside_the_file()
    {
        _scratch.Write("plans/results.csv", "configuration,run,capacity\np,1,100\np,2,101\np,3,102\nq,1,50\n");
        var file = _scratch.Write(
            "plans/farm.yaml",
            "personas: { p: { from: results.csv, physical_hosts: 2 } }\nsites: { a: { users: { p: 390 } } }"
        );

        var farm = FarmFile.Design(file, [], new StudyOptions());

        Assert.Equal(("p", 39, 11), (farm.Personas[0].Configuration, farm.Personas[0].Density, farm.Hosts));
    }

    [Theory]
    [InlineData("colors:\n  primary: #123456", "must be a colour in quotes")]
    [InlineData("colors: { accent: 'red; } body { display: none' }", "must be a colour in quotes")]
    [InlineData("text: { sumary: Hello }", "Did you mean 'summary'?")]
    [InlineData("logo: none.png", "none.png does not exist")]
    [InlineData("logo: brand.yaml", "is not a PNG or JPEG picture")]
    public void A_mistake_in_a_brand_is_named(string yaml, string message)
    {
        var report = Report.Of(Farms.Read(Farms.TwoSites));

        var error = Assert.Throws<BadInputException>(() =>
            report.With(BrandFile.Read(_scratch.Write("brand.yaml", yaml)))
        );

        Assert.Contains(message, error.Message);
    }
}
