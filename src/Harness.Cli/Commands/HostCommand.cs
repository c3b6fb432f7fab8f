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
        Description = "Use the ESXi host and the VMs of this configuration. The default is the first configuration.",
        HelpName = "NAME",
    };

    private readonly Option<string> _scheduler = new Option<string>("--scheduler")
    {
        Description = "Switch the ESXi host to this CPU scheduler.",
    }.AcceptOnlyFromAmong("default", "scav1", "scav2");

    private readonly Option<bool> _forceScav2 = new("--force-scav2")
    {
        Description = "Force scav2, even on a CPU whose hardware already has the fix.",
    };

    private readonly Option<bool> _restore = new("--restore")
    {
        Description = "Put the ESXi host back as it was before the last switch.",
    };

    private readonly Option<bool> _dryRun = new("--dry-run")
    {
        Description = "Run the checks and list the steps, but change nothing.",
    };

    private readonly Option<bool> _allowReboot = new("--allow-reboot")
    {
        Description = "Allow the command to shut down the listed VMs and reboot the ESXi host.",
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
