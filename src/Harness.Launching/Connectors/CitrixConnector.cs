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
    private const string LinuxFolder = "/opt/Citrix/ICAClient";

    private readonly Dictionary<string, string?> _environment = setup.CleanEnvironment();
    private readonly IReadOnlyList<string> _command = setup.Target.Client ?? DefaultCommand();

    private VirtualDisplay? _display;

    private string Program => Programs.Find(_command[0]) ?? $"{LinuxFolder}/{_command[0]}";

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
        if (Programs.Find(Program) is null)
        {
            throw new RunFailedException(
                $"Citrix Workspace was not found as '{_command[0]}'. Install it, or name it in target.client."
            );
        }

        await WebAddress.RequireAsync(setup.Target, cancel);
        if (VirtualDisplay.IsNeeded)
        {
            _display ??= await VirtualDisplay.StartAsync(setup, setup.Target.ResolutionOrDefault(), cancel);
            _display.AddTo(_environment);
        }

        var version = OperatingSystem.IsWindows() ? FileVersionInfo.GetVersionInfo(Program).FileVersion : "";
        var nameAndVersion = $"{Path.GetFileName(Program)} {version}".TrimEnd();
        return $"Citrix Workspace ({nameAndVersion})";
    }

    public IEnumerable<string> Obstacles()
    {
        if (Path.GetFileName(Program) != "wfica")
            yield break;

        var home = Environment.GetFolderPath(Environment.SpecialFolder.UserProfile);
        var hasAgreement = File.Exists(Path.Combine(Path.GetDirectoryName(Program)!, "eula.txt"));
        var isAccepted = File.Exists(Path.Combine(home, ".ICAClient", ".eula_accepted"));
        if (hasAgreement && !isAccepted)
        {
            yield return "Citrix Workspace would wait for its licence agreement to be accepted. "
                + "Start it once by hand as this user.";
        }
    }

    public async Task<Enquiry?> EnquireAsync(Account account, CancellationToken cancel)
    {
        using var store = new Store(setup, account);
        try
        {
            var untimed = new SessionOrder(account, Number: 0, Measured: _ => { });
            var resource = await store.FindAsync(untimed, cancel);
            var offer = $"{account} is offered '{resource.Name}', by {store.LogonMethod}";
            return new Enquiry(offer, await store.HasSessionAsync(cancel));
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
                if (!started.IsCompletedSuccessfully)
                    return await store.LeaveAsync(withSessions: false, limit);

                Task<string?> LogOffAsync(TimeSpan within) => store.LeaveAsync(withSessions: true, within);
                var end = Client.CloserFor(started.Result.Process, Client.GraceMs, LogOffAsync);
                return await end(limit);
            }
        }

        ClientExit? Excuse()
        {
            var shouldRemoveFile = started.IsCompletedSuccessfully && started.Result.IsRemovedByClient;
            if (shouldRemoveFile && File.Exists(path))
                return new(SessionEnd.LauncherFailed, "the client hung, and never took its .ica file");
            return null;
        }

        return new Client(FollowAsync(started, path), CloseAsync)
        {
            Started = started,
            LastWords = () => started.IsCompletedSuccessfully ? started.Result.Process.LastWords : "",
            Excuse = Excuse,
        };
    }

    public ValueTask DisposeAsync() => _display?.DisposeAsync() ?? default;

    private static string[] DefaultCommand()
    {
        if (OperatingSystem.IsWindows())
            return [Programs.Find(OnWindows("%ProgramFiles%")) ?? OnWindows("%ProgramFiles(x86)%"), Ica];

        var folder = Environment.GetEnvironmentVariable("ICAROOT") ?? LinuxFolder;
        return [Path.Combine(folder, "wfica"), "-quiet", Ica];
    }

    private static string OnWindows(string folder) =>
        Environment.ExpandEnvironmentVariables($@"{folder}\Citrix\ICA Client\wfica32.exe");

    private async Task<StartedClient> StartAsync(Store store, SessionOrder order, string path, CancellationToken cancel)
    {
        var resource = await store.FindAsync(order, cancel);
        var file = await store.LaunchAsync(resource, order, cancel);
        file.Save(path);

        var arguments = _command.Skip(1).Select(argument => argument.Replace(Ica, path, StringComparison.Ordinal));
        var process = ChildProcess.StartClient([Program, .. arguments], _environment, secrets: file.Secrets);
        process.CloseInput();
        return new StartedClient(process, file.IsRemovedByClient);
    }

    private async Task<ClientExit> FollowAsync(Task<StartedClient> started, string path)
    {
        try
        {
            var (process, _) = await started;
            var exitCode = await process.Exited;

            // On Windows the program that is started may hand the session over, and exit.
            var detaches = setup.Target.Detaches ?? OperatingSystem.IsWindows();
            if (exitCode == 0 && detaches)
                await Task.Delay(Timeout.Infinite);

            PrivateFile.Remove(path);
            return new(SessionEnd.LauncherFailed, $"the client {process.DescribeExit()}");
        }
        catch (Exception error) when (error is LaunchException or RunFailedException or OperationCanceledException)
        {
            return LaunchException.ExitOf(error);
        }
    }

    /// <param name="IsRemovedByClient">Whether the client is to remove its .ica file once it has read it.</param>
    private sealed record StartedClient(ChildProcess Process, bool IsRemovedByClient);
}
