using System.Net;
using Harness.Control.Ingest;
using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Launching.Remote;
using Harness.Protocol;

namespace Harness.Control.Running;

/// <summary>
/// What must be in place before the first logon: the controller's endpoint, the agents' settings and the launcher.
/// </summary>
internal sealed class RunInfrastructure(Scenario scenario) : IAsyncDisposable
{
    private readonly DirectoryInfo _scratch = Directory.CreateTempSubdirectory("vdi-harness-");
    private ControllerIdentity? _identity;
    private IngestServer? _server;
    private ILauncher? _launcher;

    public ControllerIdentity Identity => _identity ??= ControllerIdentity.LoadOrCreate(scenario.Controller.Identity);

    public IngestServer Server =>
        _server ?? throw new InvalidOperationException("The controller is not listening yet.");

    /// <summary>Replaces the launcher in a test. It is null for the one that the scenario asks for.</summary>
    public Func<RunInfrastructure, ILauncher>? OpenLauncher { get; init; }

    public ILauncher Launcher => _launcher ??= OpenLauncher?.Invoke(this) ?? OpenScenariosLauncher();

    /// <summary>The address by which session hosts reach the controller.</summary>
    public string Url => scenario.Controller.Url ?? OwnUrl;

    /// <summary>The file to install with the agent. Local sessions need none.</summary>
    public string? SharedSettings
    {
        get
        {
            if (scenario.Controller.AgentSettings is { } chosen)
                return chosen;

            var isLocal = scenario.Target.Connector == ConnectorKind.Local;
            return isLocal ? null : Path.Combine(Identity.Folder, "agent-settings.json");
        }
    }

    /// <summary>A private folder that is removed with the infrastructure.</summary>
    public string Scratch => _scratch.FullName;

    private IPEndPoint Endpoint => scenario.Controller.Endpoint(scenario.Target)!;

    /// <summary>The address by which this machine reaches the controller.</summary>
    private string OwnUrl
    {
        get
        {
            var address = ControllerSettings.IsEveryInterface(Endpoint) ? IPAddress.Loopback : Endpoint.Address;
            return $"https://{new IPEndPoint(address, Server.Port)}";
        }
    }

    /// <summary>
    /// The settings file for agents on this machine, which need not know the controller by its public name.
    /// </summary>
    private string OwnSettings => Path.Combine(_scratch.FullName, "agent-settings.json");

    /// <returns>The client, in words.</returns>
    public async Task<string> PrepareAsync(CancellationToken cancel)
    {
        var prepared = await Launcher.PrepareAsync(cancel);
        if (prepared.Obstacles.Count > 0)
            throw new RunFailedException(string.Join(' ', prepared.Obstacles));
        return prepared.Client;
    }

    public async Task ListenAsync()
    {
        _server = await IngestServer.StartAsync(Endpoint, Identity);
        Identity.WriteSettings(OwnSettings, OwnUrl);
        if (SharedSettings is { } file)
            Identity.WriteSettings(file, Url);
        if (Launcher is RemoteLaunchers remote)
            remote.Settings = Identity.SettingsFor(Url);
    }

    /// <summary>Closes everything. What fails here is only logged.</summary>
    public async ValueTask DisposeAsync() => await CloseAsync(new CleanUp(TimeProvider.System));

    /// <summary>Ends whatever still runs, and never throws. After this, nothing more is written to the run.</summary>
    public async Task CloseAsync(CleanUp cleanUp)
    {
        if (_launcher is { } launcher)
            await cleanUp.TryAsync("stopping the launcher", () => launcher.DisposeAsync().AsTask());
        if (_server is { } server)
            await cleanUp.TryAsync("stopping the agents' endpoint", () => server.DisposeAsync().AsTask());
        if (_identity is { } identity)
            await cleanUp.TryAsync("releasing the certificate", identity.Dispose);
        if (!Directory.Exists(Scratch))
            return;

        // The key goes first, since any other file that is in use would stop the folder's removal.
        await cleanUp.TryAsync("deleting the agents' key", () => File.Delete(OwnSettings));
        await cleanUp.TryAsync("removing the temporary folder", () => _scratch.Delete(recursive: true));
        if (File.Exists(OwnSettings))
            cleanUp.Note($"The agents' key is still in {OwnSettings}. Delete that file.");
    }

    private ILauncher OpenScenariosLauncher()
    {
        if (scenario.Launchers is not { } remote)
        {
            var setup = new LaunchSetup(scenario.Target, Scratch, OwnSettings, scenario.SecretVariables)
            {
                ConnectLimit = scenario.Timeouts.Connect,
            };
            return new Launcher(setup);
        }

        var demand = new LauncherDemand(
            remote.Group,
            remote.MinCount,
            scenario.Ramp.Sessions,
            remote.Patience,
            scenario.Target,
            scenario.Timeouts.Connect
        );
        return new RemoteLaunchers(remote.Access("launchers.password"), demand);
    }
}
