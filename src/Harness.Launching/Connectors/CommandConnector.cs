using System.Text.RegularExpressions;
using Harness.Launching.Processes;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Connectors;

/// <summary>Any client, from an argument array. No shell reads it, so a value stays one argument.</summary>
internal sealed partial class CommandConnector(LaunchSetup setup) : IConnector
{
    private const string PasswordVariable = "VDI_HARNESS_PASSWORD";

    private static readonly Dictionary<string, Func<LaunchSetup, Account, int, string?>> Placeholders = new()
    {
        ["account"] = (_, account, _) => account.Name,
        ["user"] = (_, account, _) => account.User,
        ["domain"] = (_, account, _) => account.Domain,
        ["password"] = (_, account, _) => account.Password,
        ["session"] = (_, _, session) => session.ToString(),
        ["address"] = (setup, _, _) => setup.Target.Address,
        ["agent"] = (_, _, _) => LaunchSetup.Agent,
        ["settings"] = (setup, _, _) => setup.AgentSettings,
    };

    private readonly Target _target = setup.Target;

    public static IEnumerable<(string Key, string Message)> Check(Target target)
    {
        if (target.Client is null)
            yield return ("client", "the command connector needs target.client: the program and its arguments.");
        foreach (var (key, command) in new[] { ("client", target.Client), ("stop", target.Stop) })
        {
            foreach (
                var name in (command ?? [])
                    .SelectMany(argument => Placeholder().Matches(argument))
                    .Select(match => match.Groups[1].Value)
                    .Distinct()
            )
            {
                if (!Placeholders.ContainsKey(name))
                {
                    yield return (
                        key,
                        $"unknown placeholder {{{name}}} in target.{key}. Use one of {string.Join(", ", Placeholders.Keys.Select(known => $"{{{known}}}"))}."
                    );
                }
                else if (name == "password" && target.PasswordVia != PasswordRoute.CommandLine)
                {
                    yield return (
                        key,
                        "{password} would show the password to every user of the launcher. Set target.password_via to stdin or environment, or to command-line to accept that."
                    );
                }
                else if (name == "address" && target.Address is null)
                {
                    yield return (key, "{address} needs target.address.");
                }
            }
        }
    }

    public async Task<string> PrepareAsync(CancellationToken cancel)
    {
        foreach (
            var program in new[] { _target.Client, _target.Stop }
                .OfType<IReadOnlyList<string>>()
                .Select(command => Fill(command[0], new Account("", null), 0))
        )
        {
            _ = Programs.Find(program)
                ?? throw new RunFailedException(
                    $"The program '{program}' was not found. Install it, or give its full path."
                );
        }

        if (_target.Endpoint() is { Port: > 0 } endpoint)
            await Reachability.RequireAsync(endpoint.IdnHost, endpoint.Port, cancel);
        return Path.GetFileName(_target.Client![0]);
    }

    public Client Open(SessionOrder order)
    {
        var (account, session, _) = order;
        var connected = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        var environment = setup.CleanEnvironment();
        if (_target.PasswordVia == PasswordRoute.Environment)
            environment[PasswordVariable] = account.Password;
        ChildProcess Start(IReadOnlyList<string> command, Action<string>? onLine = null) =>
            ChildProcess.StartClient(
                [.. command.Select(argument => Fill(argument, account, session))],
                environment,
                onLine,
                [account.Password]
            );

        void Hear(string line)
        {
            if (_target.ConnectedWhen is { } text && line.Contains(text, StringComparison.Ordinal))
                connected.TrySetResult();
        }

        var client = Start(_target.Client!, Hear);
        client.CloseInput(_target.PasswordVia == PasswordRoute.Stdin ? account.Password + "\n" : "");
        async Task<string?> StopAsync(TimeSpan limit)
        {
            if (_target.Stop is not { } stop)
                return null;
            try
            {
                var problem = await Start(stop).FinishAsync(limit);
                return problem is null ? null : $"the stop command {problem}";
            }
            catch (RunFailedException error)
            {
                return $"the stop command failed: {error.Message}";
            }
        }

        return new Client(ExplainAsync(client), Client.Ending(client, 2000, StopAsync))
        {
            Connected = _target.ConnectedWhen is null ? null : connected.Task,
            LastWords = () => client.LastWords,
        };
    }

    public ValueTask DisposeAsync() => default;

    // ${name} is left alone, because it belongs to a script that the user passes to a shell.
    [GeneratedRegex(@"(?<!\$)\{([A-Za-z_]+)\}")]
    private static partial Regex Placeholder();

    private string Fill(string argument, Account account, int session) =>
        Placeholder().Replace(argument, match => Placeholders[match.Groups[1].Value](setup, account, session) ?? "");

    private async Task<ClientExit> ExplainAsync(ChildProcess client)
    {
        var code = await client.Exited;
        if (code == 0 && _target.Detaches == true)
            await Task.Delay(Timeout.Infinite);
        return new ClientExit(
            _target.RejectedCodes?.Contains(code) == true ? SessionEnd.Rejected : SessionEnd.Refused,
            $"the client {client.DescribeExit()}"
        );
    }
}
