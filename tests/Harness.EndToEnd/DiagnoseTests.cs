using System.IO.Compression;

namespace Harness.EndToEnd;

public sealed class DiagnoseTests : ProductTest
{
    [Fact]
    public async Task A_client_that_prints_its_password_and_exits_leaves_its_other_words_in_the_zip()
    {
        var client = Scratch.Write(
            "client.sh",
            """
            read -r password
            echo "contacting licensing.contoso.example"
            echo "logging on with $password" >&2
            echo "as Base64 $(printf %s "$password" | base64)"
            echo "gave up"
            exit 7
            """
        );
        var run = await Harness(
                "run",
                LightScenario(),
                "--out",
                RunFolder,
                "--verbose",
                "--set",
                $"target={{ connector: command, client: [sh, '{client}'], password_via: stdin }}",
                "--set",
                "accounts={ pattern: 'kim{n}', password: { env: VDI_PASSWORD } }"
            )
            .ExitsWith(3);

        var whole = await Diagnose(RunFolder);
        var latestHidden = await Diagnose("--hide-names");

        Assert.Contains("contacting licensing.contoso.example", whole["run/logs/clients.log"]);
        Assert.Contains("logging on with ***", whole["run/logs/clients.log"]);
        Assert.Contains("as Base64 ***", whole["run/logs/clients.log"]);
        Assert.Contains("contacting licensing.contoso.example", run.Errors);
        Assert.Matches("1 kim1, launched .* exited with code 7", whole["run/run.txt"]);
        Assert.DoesNotContain(Password, string.Concat(whole.Values));
        AssertNoTraceOf(Password, run);
        Assert.Contains("logging on with ***", latestHidden["run/logs/clients.log"]);
        Assert.DoesNotMatch($"(?i)contoso|kim|tést|{Password}", string.Concat(latestHidden.Values));
    }

    [Fact]
    public async Task Without_logs_or_with_a_file_of_another_kind_it_says_so()
    {
        var scenario = LightScenario();

        Assert.Contains("holds no logs yet", (await Harness("diagnose").ExitsWith(2)).Errors);
        Assert.Contains("is not replaced", (await Harness("diagnose", "--out", scenario).ExitsWith(2)).Errors);
    }

    private async Task<Dictionary<string, string>> Diagnose(string argument)
    {
        var reply = await Harness("diagnose", argument, "--out", Scratch["d.zip"], "--json").ExitsWith(0);
        using var zip = ZipFile.OpenRead(reply.Json.Text("zip"));
        return zip.Entries.ToDictionary(entry => entry.FullName, entry => new StreamReader(entry.Open()).ReadToEnd());
    }
}
