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

        foreach (var problem in PlaceholderProblems(target, "client", target.Client ?? []))
            yield return ("client", problem);
        foreach (var problem in PlaceholderProblems(target, "stop", target.Stop ?? []))
            yield return ("stop", problem);
    }

    public async Task<string> PrepareAsync(CancellationToken cancel)
    {
        RequireProgram(_target.Client);
        RequireProgram(_target.Stop);

        if (_target.Endpoint() is { Port: > 0 } endpoint)
            await Reachability.RequireAsync(endpoint.IdnHost, endpoint.Port, cancel);
        return Path.GetFileName(_target.Client![0]);
    }

    public Client Open(SessionOrder order)
    {
        var account = order.Account;
        var connected = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        var environment = setup.CleanEnvironment();
        if (_target.PasswordVia == PasswordRoute.Environment)
            environment[PasswordVariable] = account.Password;

        ChildProcess Start(IReadOnlyList<string> command, Action<string>? onLine = null) =>
            ChildProcess.StartClient(
                [.. command.Select(argument => Fill(argument, account, order.Number))],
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

        return new Client(ExplainAsync(client), Client.CloserFor(client, Client.GraceMs, StopAsync))
        {
            Connected = _target.ConnectedWhen is null ? null : connected.Task,
            LastWords = () => client.LastWords,
        };
    }

    public ValueTask DisposeAsync() => default;

    // ${name} is left alone, because it belongs to a script that the user passes to a shell.
    [GeneratedRegex(@"(?<!\$)\{([A-Za-z_]+)\}")]
    private static partial Regex Placeholder();

    private static IEnumerable<string> PlaceholderProblems(Target target, string key, IReadOnlyList<string> command)
    {
        var names = command
            .SelectMany(argument => Placeholder().Matches(argument))
            .Select(match => match.Groups[1].Value)
            .Distinct();
        foreach (var name in names)
        {
            if (!Placeholders.ContainsKey(name))
            {
                var known = string.Join(", ", Placeholders.Keys.Select(each => $"{{{each}}}"));
                yield return $"unknown placeholder {{{name}}} in target.{key}. Use one of {known}.";
            }
            else if (name == "password" && target.PasswordVia != PasswordRoute.CommandLine)
            {
                yield return "{password} would show the password to every user of the launcher. "
                    + "Set target.password_via to stdin or environment, or to command-line to accept that.";
            }
            else if (name == "address" && target.Address is null)
            {
                yield return "{address} needs target.address.";
            }
        }
    }

    private void RequireProgram(IReadOnlyList<string>? command)
    {
        if (command is null)
            return;

        var program = Fill(command[0], new Account("", null), session: 0);
        if (Programs.Find(program) is null)
            throw new RunFailedException($"The program '{program}' was not found. Install it, or give its full path.");
    }

    private string Fill(string argument, Account account, int session) =>
        Placeholder().Replace(argument, match => Placeholders[match.Groups[1].Value](setup, account, session) ?? "");

    private async Task<ClientExit> ExplainAsync(ChildProcess client)
    {
        var code = await client.Exited;
        if (code == 0 && _target.Detaches == true)
            await Task.Delay(Timeout.Infinite);

        var isRejected = _target.RejectedCodes?.Contains(code) == true;
        var meaning = isRejected ? SessionEnd.Rejected : SessionEnd.Refused;
        return new ClientExit(meaning, $"the client {client.DescribeExit()}");
    }
}
