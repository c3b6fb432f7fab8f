using System.CommandLine;
using Harness.Cli.Options;
using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Launching.Remote;
using Harness.Protocol;

namespace Harness.Cli.Commands;

internal sealed class LauncherCommand
{
    private const int DefaultCapacity = 25;

    private readonly Option<string> _server = new("--server")
    {
        HelpName = "URL",
        Description = "The nats-server, such as tls://nats.lab.example:4222.",
        Required = true,
    };

    private readonly Option<double?> _capacity = NumberOption.Create(
        "--capacity",
        "The most sessions that this launcher may hold. The default is 25, which works with any client.",
        1,
        50_000,
        whole: true
    );

    private readonly Option<string[]> _allow = new("--allow")
    {
        HelpName = "SCENARIO",
        Description =
            "Allow the client commands and options in this scenario's targets. "
            + "By default, only the standard clients may run.",
    };

    private readonly Option<string> _name = SharedOptions.Text(
        "--name",
        "NAME",
        "This launcher's name in reports. The default is the machine's name."
    );

    private readonly Option<string> _group = SharedOptions.Text(
        "--group",
        "NAME",
        "Serve only scenarios with this launchers.group."
    );

    private readonly Option<string> _user = SharedOptions.Text("--user", "NAME", "The user on the nats-server.");

    private readonly Option<string> _passwordEnv = SharedOptions.Text(
        "--password-env",
        "VARIABLE",
        "The environment variable that holds the password for --user. " + "Without --user, it holds the server's token."
    );

    private readonly Option<string> _passwordFile = SharedOptions.Text(
        "--password-file",
        "FILE",
        "A file whose first line is the password or the token, instead of --password-env."
    );

    private readonly Option<string> _credentials = SharedOptions.Text(
        "--credentials",
        "FILE",
        "A NATS .creds file to log on with, instead of --user."
    );

    private readonly Option<string> _ca = SharedOptions.Text(
        "--ca",
        "FILE",
        "The certificate of the CA that signed the nats-server's certificate."
    );

    public static Command Create() => new LauncherCommand().Build();

    private Command Build() =>
        new Command("launcher", "Serve as a remote launcher, until Ctrl+C.")
            .With([_server, _capacity, _allow, _name, _group, _user, _passwordEnv, _passwordFile, _credentials, _ca])
            .Does(RunAsync);

    private async Task<Reply> RunAsync(ParseResult parsed)
    {
        var settings = ReadSettings(parsed);
        if (NatsAccess.Problem(settings.Server) is { } problem)
            throw new BadInputException($"--server {problem}");
        var offer = ReadOffer(parsed, defaultGroup: settings.Group);

        using var signals = new Signals();
        using var service = new LauncherService(offer, setup => new Launcher(setup), Reply.Progress);
        var passwordOption = parsed.GetValue(_passwordEnv) is null ? _passwordFile : _passwordEnv;
        await service.RunAsync(settings.Access(passwordOption.Name), signals.Interruption.Stop);
        return new Reply(new { offer.Name, Stopped = true }, [], ExitCodes.Interrupted);
    }

    private LauncherSettings ReadSettings(ParseResult parsed)
    {
        var password = new PasswordSource
        {
            Env = parsed.GetValue(_passwordEnv),
            File = parsed.GetValue(_passwordFile),
        };
        var hasPassword = password.Env is not null || password.File is not null;
        return new LauncherSettings
        {
            Server = parsed.GetRequiredValue(_server),
            User = parsed.GetValue(_user),
            Password = hasPassword ? password : null,
            Credentials = parsed.GetValue(_credentials),
            Ca = parsed.GetValue(_ca),
        };
    }

    private LauncherOffer ReadOffer(ParseResult parsed, string defaultGroup)
    {
        var scenarioFiles = parsed.GetValue(_allow) ?? [];
        var allowed = scenarioFiles
            .SelectMany(file => ScenarioFile.Load(file, []).Variants)
            .Select(variant => variant.Scenario.Target);
        var passwordVariable = parsed.GetValue(_passwordEnv);
        return new LauncherOffer(
            Name: parsed.GetValue(_name) ?? Environment.MachineName,
            Group: parsed.GetValue(_group) ?? defaultGroup,
            Capacity: (int)(parsed.GetValue(_capacity) ?? DefaultCapacity),
            Allowed: [.. allowed],
            SecretVariables: passwordVariable is null ? [] : [passwordVariable]
        );
    }
}
