using System.Runtime.InteropServices;
using Harness.Launching;
using Harness.Launching.Remote;
using Harness.Swarm;

// A remote launcher whose sessions are simulated agents in this process. On SIGTERM it prints what they sent.
using var stop = new CancellationTokenSource();
using var signal = PosixSignalRegistration.Create(PosixSignal.SIGTERM, context =>
{
    context.Cancel = true;
    stop.Cancel();
});
var tally = new Tally();
var offer = new LauncherOffer(
    "swarm",
    "default",
    50_000,
    [new Target { Connector = ConnectorKind.Command, Client = ["swarm"] }],
    []
);
using var service = new LauncherService(offer, setup => new SwarmLauncher(setup, tally), Console.Error.WriteLine);
await service.RunAsync(new NatsAccess(args[0], null, null, null, null), stop.Token);
Console.WriteLine(tally);
