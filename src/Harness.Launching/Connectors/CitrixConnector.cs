using System.Diagnostics;
using Harness.Launching.Citrix;
using Harness.Launching.Processes;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Connectors;

/// <summary>Sessions through StoreFront and Citrix Workspace.</summary>
internal sealed class CitrixConnector(LaunchSetup setup) : IConnector
{
    private const string Ica = "{ica}";

    private readonly Dictionary<string, string?> _environment = setup.CleanEnvironment();
    private readonly IReadOnlyList<string> _command = setup.Target.Client
        ?? (
            OperatingSystem.IsWindows()
                ? [Programs.Find(OnWindows("%ProgramFiles%")) ?? OnWindows("%ProgramFiles(x86)%"), Ica]
                :
                [
                    Path.Combine(Environment.GetEnvironmentVariable("ICAROOT") ?? "/opt/Citrix/ICAClient", "wfica"),
                    "-quiet",
                    Ica,
                ]
        );

    private VirtualDisplay? _display;

    private string Program => Programs.Find(_command[0]) ?? $"/opt/Citrix/ICAClient/{_command[0]}";

    public static IEnumerable<(string Key, string Message)> Check(Target target)
    {
        foreach (var problem in WebAddress.Check(target))
            yield return problem;
        if (target.Resource is null)
        {
            yield return (
                "resource",
                "the citrix connector needs target.resource: the name of the desktop or the application."
            );
        }

        if (target.Client?.Any(argument => argument.Contains(Ica, StringComparison.Ordinal)) == false)
            yield return ("client", $"target.client needs '{Ica}', which becomes the launch file.");
    }

    public async Task<string> PrepareAsync(CancellationToken cancel)
    {
        _ = Programs.Find(Program)
            ?? throw new RunFailedException(
                $"Citrix Workspace was not found as '{_command[0]}'. Install it, or name it in target.client."
            );
        await WebAddress.RequireAsync(setup.Target, cancel);
        if (VirtualDisplay.IsNeeded)
        {
            (_display ??= await VirtualDisplay.StartAsync(setup, setup.Target.ResolutionOrDefault(), cancel)).AddTo(
                _environment
            );
        }

        return $"Citrix Workspace ({Path.GetFileName(Program)} {(OperatingSystem.IsWindows() ? FileVersionInfo.GetVersionInfo(Program).FileVersion : "")}".TrimEnd()
            + ")";
    }

    public IEnumerable<string> Obstacles() =>
        Path.GetFileName(Program) == "wfica"
        && File.Exists(Path.Combine(Path.GetDirectoryName(Program)!, "eula.txt"))
        && !File.Exists(
            Path.Combine(
                Environment.GetFolderPath(Environment.SpecialFolder.UserProfile),
                ".ICAClient",
                ".eula_accepted"
            )
        )
            ?
            [
                "Citrix Workspace would wait for its licence agreement to be accepted. Start it once by hand as this user.",
            ]
            : [];

    public async Task<Enquiry?> EnquireAsync(Account account, CancellationToken cancel)
    {
        using var store = new Store(setup, account);
        try
        {
            var resource = await store.FindAsync(new(account, 0, _ => { }), cancel);
            return new Enquiry(
                $"{account} is offered '{resource.Name}', by {store.Way}",
                await store.HasSessionAsync(cancel)
            );
        }
        catch (LaunchException error)
        {
            throw error.Of(account);
        }
        finally
        {
            await store.LeaveAsync(withSessions: false, setup.ConnectLimit);
        }
    }

    public Client Open(SessionOrder order)
    {
        var store = new Store(setup, order.Account);
        var cancel = new CancellationTokenSource();
        var path = Path.Combine(setup.Scratch, $"{Guid.NewGuid():N}.ica");
        var started = StartAsync(store, order, path, cancel.Token);
        async Task<string?> CloseAsync(TimeSpan limit)
        {
            using (store)
            using (cancel)
            {
                await cancel.CancelAsync();
                await ((Task)started).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
                PrivateFile.Remove(path);
                return started.IsCompletedSuccessfully
                    ? await Client.Ending(started.Result.Process, 2000, within =>
                        store.LeaveAsync(withSessions: true, within)
                    )(limit)
                    : await store.LeaveAsync(withSessions: false, limit);
            }
        }

        return new Client(FollowAsync(started, path), CloseAsync)
        {
            Started = started,
            LastWords = () => started.IsCompletedSuccessfully ? started.Result.Process.LastWords : "",
            Excuse = () =>
                started is { IsCompletedSuccessfully: true, Result.IsRemovedByClient: true } && File.Exists(path)
                    ? new(SessionEnd.LauncherFailed, "the client hung, and never took its .ica file")
                    : null,
        };
    }

    public ValueTask DisposeAsync() => _display?.DisposeAsync() ?? default;

    private static string OnWindows(string folder) =>
        Environment.ExpandEnvironmentVariables($@"{folder}\Citrix\ICA Client\wfica32.exe");

    private async Task<(ChildProcess Process, bool IsRemovedByClient)> StartAsync(
        Store store,
        SessionOrder order,
        string path,
        CancellationToken cancel
    )
    {
        var file = await store.LaunchAsync(await store.FindAsync(order, cancel), order, cancel);
        file.Save(path);
        var process = ChildProcess.StartClient(
            [Program, .. _command.Skip(1).Select(argument => argument.Replace(Ica, path, StringComparison.Ordinal))],
            _environment,
            secrets: file.Secrets
        );
        process.CloseInput();
        return (process, file.IsRemovedByClient);
    }

    private async Task<ClientExit> FollowAsync(
        Task<(ChildProcess Process, bool IsRemovedByClient)> started,
        string path
    )
    {
        try
        {
            var (process, _) = await started;
            // On Windows the program that is started may hand the session over, and exit.
            if (await process.Exited == 0 && (setup.Target.Detaches ?? OperatingSystem.IsWindows()))
                await Task.Delay(Timeout.Infinite);
            PrivateFile.Remove(path);
            return new(SessionEnd.LauncherFailed, $"the client {process.DescribeExit()}");
        }
        catch (Exception error) when (error is LaunchException or RunFailedException or OperationCanceledException)
        {
            return (error as LaunchException)?.Exit ?? new(SessionEnd.LauncherFailed, error.Message);
        }
    }
}
