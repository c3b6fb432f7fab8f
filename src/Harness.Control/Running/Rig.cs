using System.Net;
using Harness.Control.Ingest;
using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Launching.Remote;
using Harness.Protocol;

namespace Harness.Control.Running;

/// <summary>What stands before the first logon: the controller's endpoint, the agents' settings and the launcher.</summary>
internal sealed class Rig(Scenario scenario) : IAsyncDisposable
{
    private readonly DirectoryInfo _scratch = Directory.CreateTempSubdirectory("vdi-harness-");
    private ControllerIdentity? _identity;
    private IngestServer? _server;
    private ILauncher? _launcher;

    public ControllerIdentity Identity => _identity ??= ControllerIdentity.LoadOrCreate(scenario.Controller.Identity);

    public IngestServer Server =>
        _server ?? throw new InvalidOperationException("The controller is not listening yet.");

    public ILauncher Launcher =>
        _launcher ??= scenario.Launchers is { } remote
            ? new RemoteLaunchers(
                remote.Access("launchers.password"),
                new(
                    remote.Group,
                    remote.MinCount,
                    scenario.Ramp.Sessions,
                    remote.Patience,
                    scenario.Target,
                    scenario.Timeouts.Connect
                )
            )
            : new Launcher(
                new LaunchSetup(scenario.Target, _scratch.FullName, OwnSettings, scenario.SecretVariables)
                {
                    ConnectLimit = scenario.Timeouts.Connect,
                }
            );

    /// <summary>The address by which session hosts reach the controller.</summary>
    public string Url => scenario.Controller.Url ?? OwnUrl;

    /// <summary>The file to install with the agent. Local sessions need none.</summary>
    public string? SharedSettings =>
        scenario.Controller.AgentSettings
        ?? (
            scenario.Target.Connector == ConnectorKind.Local
                ? null
                : Path.Combine(Identity.Folder, "agent-settings.json")
        );

    /// <summary>A private folder that is removed with the rig.</summary>
    public string Scratch => _scratch.FullName;

    private IPEndPoint Endpoint => scenario.Controller.Endpoint(scenario.Target)!;

    private string OwnUrl =>
        $"https://{new IPEndPoint(ControllerSettings.IsEveryInterface(Endpoint) ? IPAddress.Loopback : Endpoint.Address, Server.Port)}";

    /// <summary>For agents on this machine, which need not know it by its public name.</summary>
    private string OwnSettings => Path.Combine(_scratch.FullName, "agent-settings.json");

    /// <returns>The client, in words.</returns>
    public async Task<string> PrepareAsync(CancellationToken cancel) =>
        await Launcher.PrepareAsync(cancel) is var prepared && prepared.Obstacles.Count == 0
            ? prepared.Client
            : throw new RunFailedException(string.Join(' ', prepared.Obstacles));

    public async Task ListenAsync()
    {
        _server = await IngestServer.StartAsync(Endpoint, Identity);
        Identity.WriteSettings(OwnSettings, OwnUrl);
        if (SharedSettings is { } file)
            Identity.WriteSettings(file, Url);
        if (Launcher is RemoteLaunchers remote)
            remote.Settings = Identity.SettingsFor(Url);
    }

    /// <summary>Ends whatever still runs. After this, nothing more is written to the run.</summary>
    public async ValueTask DisposeAsync()
    {
        await (_launcher?.DisposeAsync() ?? default);
        await (_server?.DisposeAsync() ?? default);
        _identity?.Dispose();
        _scratch.Delete(recursive: true);
    }
}
