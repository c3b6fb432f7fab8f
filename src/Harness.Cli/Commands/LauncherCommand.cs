using System.CommandLine;
using Harness.Cli.Options;
using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Launching.Remote;
using Harness.Protocol;

namespace Harness.Cli.Commands;

internal static class LauncherCommand
{
    public static Command Create()
    {
        static Option<string> Text(string name, string value, string description) =>
            new(name) { HelpName = value, Description = description };
        var server = new Option<string>("--server")
        {
            HelpName = "URL",
            Description = "The nats-server, such as tls://nats.lab.example:4222.",
            Required = true,
        };
        var capacity = Number.Option(
            "--capacity",
            "The most sessions that this machine holds. The default is 25, which any client manages.",
            1,
            50_000,
            whole: true
        );
        var allow = new Option<string[]>("--allow")
        {
            HelpName = "SCENARIO",
            Description =
                "Also run the client commands and options of this scenario's targets. Without it, only stock clients run.",
        };
        var name = Text("--name", "NAME", "Its name in reports. The default is the machine's.");
        var group = Text("--group", "NAME", "Serve only scenarios with this launchers.group.");
        var user = Text("--user", "NAME", "The user on the nats-server.");
        var passwordEnv = Text(
            "--password-env",
            "VARIABLE",
            "The environment variable with that user's password, or without a user the server's token."
        );
        var passwordFile = Text("--password-file", "FILE", "The file whose first line it is.");
        var credentials = Text("--credentials", "FILE", "In place of a user, a NATS .creds file.");
        var ca = Text("--ca", "FILE", "The certificate of the authority that signed the server's.");
        return new Command("launcher", "Serve as a remote launcher, until Ctrl+C.")
        {
            server,
            capacity,
            allow,
            name,
            group,
            user,
            passwordEnv,
            passwordFile,
            credentials,
            ca,
        }.Does(async parsed =>
        {
            var password = new PasswordSource
            {
                Env = parsed.GetValue(passwordEnv),
                File = parsed.GetValue(passwordFile),
            };
            var settings = new LauncherSettings
            {
                Server = parsed.GetRequiredValue(server),
                User = parsed.GetValue(user),
                Password = password == new PasswordSource() ? null : password,
                Credentials = parsed.GetValue(credentials),
                Ca = parsed.GetValue(ca),
            };
            if (NatsAccess.Problem(settings.Server) is { } problem)
                throw new BadInputException($"--server {problem}");
            var allowed = (parsed.GetValue(allow) ?? [])
                .SelectMany(file => ScenarioFile.Load(file, []).Variants)
                .Select(variant => variant.Scenario.Target);
            var offer = new LauncherOffer(
                parsed.GetValue(name) ?? Environment.MachineName,
                parsed.GetValue(group) ?? settings.Group,
                (int)(parsed.GetValue(capacity) ?? 25),
                [.. allowed],
                password.Env is null ? [] : [password.Env]
            );

            using var signals = new Signals();
            using var service = new LauncherService(offer, setup => new Launcher(setup), Reply.Progress);
            await service.RunAsync(
                settings.Access(password.Env is null ? passwordFile.Name : passwordEnv.Name),
                signals.Interruption.Stop
            );
            return new Reply(new { offer.Name, Stopped = true }, [], ExitCodes.Interrupted);
        });
    }
}
