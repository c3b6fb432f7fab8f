using System.Runtime.InteropServices;
using Harness.Launching;
using Harness.Launching.Remote;
using Harness.Swarm;

// Simulated agents for the benchmarks. At its end it prints what they sent.
var tally = new Tally();
if (args is ["--settings", var settingsFile])
    await StartAgentsFromInputAsync(settingsFile);
else
    await ServeAsLauncherAsync(natsServer: args[0]);
Console.WriteLine(tally);

// For sessions that a real launcher opens. Each line of input is the user of one, whose agent then starts.
async Task StartAgentsFromInputAsync(string settings)
{
    var agents = new List<Task>();
    while (Console.ReadLine() is { } user)
        agents.Add(SimulatedAgent.RunAsync(settings, user, agents.Count + 1, tally));
    await Task.WhenAll(agents);
}

// A remote launcher, until SIGTERM.
async Task ServeAsLauncherAsync(string natsServer)
{
    using var stop = new CancellationTokenSource();
    using var signal = PosixSignalRegistration.Create(PosixSignal.SIGTERM, context =>
    {
        context.Cancel = true;
        stop.Cancel();
    });
    var target = new Target { Connector = ConnectorKind.Command, Client = ["swarm"] };
    var offer = new LauncherOffer("swarm", "default", 50_000, [target], []);
    using var service = new LauncherService(offer, setup => new SwarmLauncher(setup, tally), Console.Error.WriteLine);
    await service.RunAsync(new NatsAccess(natsServer, null, null, null, null), stop.Token);
}
