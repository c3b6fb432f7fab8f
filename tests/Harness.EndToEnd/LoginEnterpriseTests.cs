namespace Harness.EndToEnd;

public sealed class LoginEnterpriseTests : ProductTest
{
    [Fact]
    public async Task What_the_command_saves_can_be_reported()
    {
        using var server = new StandInLoginEnterprise();
        var token = Scratch.Write("token.txt", $"{StandInLoginEnterprise.SystemToken}\n");
        string[] access = [$"{server.Address}", "--token-file", token, "--certificate", server.Pin];

        var saved = await Harness(["login-enterprise", .. access, "--out", Scratch["le"], "--verbose"]).ExitsWith(0);
        await Harness(["report", Scratch["le"], "--out", Scratch["report.html"]]).ExitsWith(0);

        Assert.Contains("Saved 3 runs of 2 load tests", saved.Output);
        Assert.Contains("Login Enterprise", File.ReadAllText(Scratch["report.html"]));
    }
}
