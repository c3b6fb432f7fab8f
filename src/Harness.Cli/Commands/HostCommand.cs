using System.CommandLine;
using Harness.Analysis.Runs;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Control.Hypervisors;
using Harness.Control.Scenarios;
using Harness.Control.ThisMachine;
using Harness.Protocol;

namespace Harness.Cli.Commands;

internal sealed class HostCommand
{
    private readonly Argument<string?> _scenario = new("SCENARIO")
    {
        Description = "A scenario with a vsphere section. Without it, this machine is shown.",
        Arity = ArgumentArity.ZeroOrOne,
    };

    private readonly Option<string[]> _set = SharedOptions.Set();

    private readonly Option<string> _configuration = new("--configuration")
    {
        Description = "Take the host and the VMs of this configuration, and not the first.",
        HelpName = "NAME",
    };

    private readonly Option<string> _scheduler = new Option<string>("--scheduler")
    {
        Description = "Switch the host to it.",
    }.AcceptOnlyFromAmong("default", "scav1", "scav2");

    private readonly Option<bool> _forceScav2 = new("--force-scav2")
    {
        Description = "Force scav2 on a CPU that is fixed in hardware.",
    };

    private readonly Option<bool> _restore = new("--restore")
    {
        Description = "Go back to the state before the last switch.",
    };

    private readonly Option<bool> _dryRun = new("--dry-run")
    {
        Description = "Make the checks and list the steps, and change nothing.",
    };

    private readonly Option<bool> _allowReboot = new("--allow-reboot")
    {
        Description = "Consent to shut the listed VMs down and reboot the host.",
    };

    public static Command Create() => new HostCommand().Build();

    private Command Build() =>
        new Command("host", "Show or switch an ESXi host's scheduler, or show this machine's mitigations.")
        {
            _scenario,
        }
            .With([_scheduler, _forceScav2, _restore, _dryRun, _allowReboot, _configuration, _set])
            .Does(RunAsync);

    private async Task<Reply> RunAsync(ParseResult parsed)
    {
        using var signals = new Signals();
        var order = ReadOrder(parsed);
        if (order.Scheduler is not null && order.Restore)
            throw new BadInputException("Give --scheduler or --restore, not both.");

        if (parsed.GetValue(_scenario) is { } file)
        {
            var plan = ScenarioFile.Load(file, parsed.GetValue(_set) ?? [], parsed.GetValue(_configuration));
            var report = await HostByHand.RunAsync(plan, order, Reply.Progress, signals.Interruption.Stop);
            return HostView.Of(report);
        }

        if (order.Scheduler is not null || order.Restore)
        {
            throw new BadInputException(
                "Name the scenario whose vsphere section has the host. `vdi-harness init esxi` writes one."
            );
        }

        var facts = await Errand.FactsAsync(signals.Interruption.Stop);
        return HostView.Of(facts);
    }

    private HostOrder ReadOrder(ParseResult parsed)
    {
        var name = parsed.GetValue(_scheduler);
        Scheduler? scheduler = name is null ? null : Enum.Parse<Scheduler>(name, ignoreCase: true);
        return new HostOrder(
            scheduler,
            parsed.GetValue(_forceScav2),
            parsed.GetValue(_restore),
            parsed.GetValue(_dryRun),
            parsed.GetValue(_allowReboot)
        );
    }
}
