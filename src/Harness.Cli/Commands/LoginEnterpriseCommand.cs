using System.CommandLine;
using Harness.Analysis;
using Harness.Cli.Options;
using Harness.Monitoring.LoginVsi;
using Harness.Protocol;

namespace Harness.Cli.Commands;

internal static class LoginEnterpriseCommand
{
    public static Command Create()
    {
        var url = new Argument<string>("URL") { Description = "The appliance, such as https://le.example.com." };
        var folder = SharedOptions.Text(
            "--out",
            "DIR",
            "The folder to save the results in. Each test run gets a file."
        );
        folder.Required = true;
        var test = SharedOptions.Text("--test", "NAME", "Save only the load test with this name.");
        var tokenFile = SharedOptions.Text(
            "--token-file",
            "FILE",
            $"A file with a system access token. By default, it is read from {EnterpriseAccess.TokenVariable}."
        );
        var clientId = SharedOptions.Text(
            "--client-id",
            "ID",
            "Sign in as this OAuth client, instead of with a token."
        );
        var secretFile = SharedOptions.Text(
            "--client-secret-file",
            "FILE",
            "A file with the OAuth client's secret. "
                + $"By default, it is read from {EnterpriseAccess.ClientSecretVariable}."
        );
        var certificate = SharedOptions.Text(
            "--certificate",
            "SHA256",
            "Trust only the certificate with this fingerprint."
        );
        var command = new Command("login-enterprise", "Save the results of Login Enterprise's load tests.")
        {
            url,
            folder,
            test,
            tokenFile,
            clientId,
            secretFile,
            certificate,
        };
        return command.Does(async parsed =>
        {
            using var signals = new Signals();
            var client = parsed.GetValue(clientId);
            var ofOtherWay = client is null ? secretFile : tokenFile;
            if (parsed.GetValue(ofOtherWay) is not null)
                throw new BadInputException("Give either --token-file, or --client-id with --client-secret-file.");

            var source = client is null ? tokenFile : secretFile;
            var variable = client is null ? EnterpriseAccess.TokenVariable : EnterpriseAccess.ClientSecretVariable;
            var secret = EnterpriseAccess.ReadSecret(parsed.GetValue(source), variable, source.Name);
            var access = new EnterpriseAccess(
                parsed.GetRequiredValue(url),
                secret,
                client,
                parsed.GetValue(certificate)
            );

            var saved = await EnterpriseDownload.SaveAsync(
                access,
                parsed.GetRequiredValue(folder),
                parsed.GetValue(test),
                Reply.Progress,
                signals.Interruption.Stop
            );
            return new Reply(saved, [Describe(saved)]);
        });
    }

    private static string Describe(EnterpriseDownload saved)
    {
        var tests = Say.Count(saved.Tests.Count, "load test");
        if (saved.Files.Count == 0)
            return $"Found {tests} and no run, so nothing was saved.";
        return $"Saved {Say.Count(saved.Files.Count, "run")} of {tests} in {saved.Folder}. "
            + "`vdi-harness import` lists their figures.";
    }
}
