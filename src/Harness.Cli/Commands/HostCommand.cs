using System.CommandLine;
using Harness.Analysis.Runs;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Control.Hypervisors;
using Harness.Control.Scenarios;
using Harness.Control.ThisMachine;
using Harness.Protocol;

namespace Harness.Cli.Commands;

internal static class HostCommand
{
    public static Command Create()
    {
        var path = new Argument<string?>("SCENARIO")
        {
            Description = "A scenario with a vsphere section. Without it, this machine is shown.",
            Arity = ArgumentArity.ZeroOrOne,
        };
        var set = SharedOptions.Set();
        var only = new Option<string>("--configuration")
        {
            Description = "Take the host and the VMs of this configuration, and not the first.",
            HelpName = "NAME",
        };
        var scheduler = new Option<string>("--scheduler")
        {
            Description = "Switch the host to it.",
        }.AcceptOnlyFromAmong("default", "scav1", "scav2");
        Option<bool> force = new("--force-scav2") { Description = "Force scav2 on a CPU that is fixed in hardware." };
        Option<bool> restore = new("--restore") { Description = "Go back to the state before the last switch." };
        Option<bool> dryRun = new("--dry-run")
        {
            Description = "Make the checks and list the steps, and change nothing.",
        };
        Option<bool> consent = new("--allow-reboot")
        {
            Description = "Consent to shut the listed VMs down and reboot the host.",
        };
        return new Command("host", "Show or switch an ESXi host's scheduler, or show this machine's mitigations.")
        {
            path,
            scheduler,
            force,
            restore,
            dryRun,
            consent,
            only,
            set,
        }.Does(async parsed =>
        {
            using var signals = new Signals();
            var order = new HostOrder(
                parsed.GetValue(scheduler) is { } name ? Enum.Parse<Scheduler>(name, ignoreCase: true) : null,
                parsed.GetValue(force),
                parsed.GetValue(restore),
                parsed.GetValue(dryRun),
                parsed.GetValue(consent)
            );
            if (order is { Scheduler: not null, Restore: true })
                throw new BadInputException("Give --scheduler or --restore, not both.");
            if (parsed.GetValue(path) is { } file)
            {
                var plan = ScenarioFile.Load(file, parsed.GetValue(set) ?? [], parsed.GetValue(only));
                return HostView.Of(await HostByHand.RunAsync(plan, order, Reply.Progress, signals.Interruption.Stop));
            }
            return order is { Scheduler: null, Restore: false }
                ? HostView.Of(await Errand.FactsAsync(signals.Interruption.Stop))
                : throw new BadInputException(
                    "Name the scenario whose vsphere section has the host. `vdi-harness init esxi` writes one."
                );
        });
    }
}
