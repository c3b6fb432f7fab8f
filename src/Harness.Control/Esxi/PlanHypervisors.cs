using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Control.Scenarios;
using Harness.Logging;
using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.Control.Esxi;

/// <summary>The ESXi hosts of a plan. All its runs share one login to each server, so a rejected password is tried once in all.</summary>
internal sealed class PlanHypervisors(Plan plan, Action<string> say, TimeProvider time) : IAsyncDisposable
{
    private readonly Dictionary<(Uri, string), VSphereSession> _sessions = [];
    private readonly Dictionary<(Uri?, string?), Hypervisor> _hosts = [];

    public bool IsRejected => _sessions.Values.Any(session => session.IsRejected);

    private IEnumerable<Scenario> Scenarios =>
        plan.Variants.Select(variant => variant.Scenario).Where(scenario => scenario.Vsphere?.Address is not null);

    /// <summary>Null when the scenario has none.</summary>
    public Hypervisor? Of(Scenario scenario)
    {
        if (scenario.Vsphere is not { Address: not null } settings)
            return null;
        if (_hosts.TryGetValue(Key(settings), out var known))
            return known;
        var login = (Server: settings.Server()!, User: settings.User!);
        var session = _sessions.GetValueOrDefault(login)
            ?? (
                _sessions[login] = new(
                    login.Server,
                    login.User,
                    settings.Password!.Read("vsphere.password"),
                    settings.Certificate
                )
            );
        var alike = plan
            .Siblings.Select(each => each.Scenario.Vsphere)
            .OfType<VSphereSettings>()
            .Append(settings)
            .Where(each => Key(each) == Key(settings))
            .ToList();
        var lists = new VmLists(
            [.. alike.SelectMany(each => each.Vms ?? []).Distinct()],
            [.. alike.SelectMany(each => each.OtherVms).Distinct()]
        );
        return _hosts[Key(settings)] = new Hypervisor(
            new EsxiHost(session, settings.Host),
            settings,
            lists,
            scenario.Controller.Identity ?? UserFolders.Identity,
            new Progress(say),
            time
        )
        {
            ScenarioFile = plan.File,
        };
    }

    /// <summary>Finds out, without changing anything, whether the host can run this configuration.</summary>
    /// <returns>The host, in words.</returns>
    public async Task<string> CheckAsync(Scenario scenario, CancellationToken cancel)
    {
        var settings = scenario.Vsphere!;
        var hypervisor = Of(scenario)!;
        // Beside a reset, the hooks are for the guests, and will not switch the host.
        var hasHook = !settings.Resets && (scenario.Hooks.Apply ?? scenario.Hooks.Reset) is not null;
        if (
            !settings.AllowReboot
            && !hasHook
            && Scenarios.Any(other =>
                Key(other.Vsphere!) == Key(settings)
                && other.Vsphere!.Scheduler != settings.Scheduler
                && other.Vsphere.Scheduler is not null
                && settings.Scheduler is not null
            )
        )
        {
            throw new BadInputException(
                "Changing the scheduler shuts the listed VMs down and reboots the host, before every run. If that is what you want, set vsphere.allow_reboot to true."
            );
        }

        var state = await hypervisor.Host.ReadAsync(cancel);
        if (settings.Switches && await hypervisor.RefusalAsync(state, settings, cancel) is { } refusal)
            throw refusal;
        if (!settings.Switches && !hasHook)
            RequireLabel(state, settings);
        return $"{state.Name}, {state.Product}, {(settings.Switches ? "can be switched" : $"with the scheduler {(state.Effective is { } known ? Say.Word(known) : "unknown")}")}";
    }

    /// <summary>Finds out, without changing anything, whether the VMs can be reset for this configuration.</summary>
    /// <returns>What would be done before each run.</returns>
    public async Task<string> CheckResetAsync(Variant variant, CancellationToken cancel)
    {
        var settings = variant.Scenario.Vsphere!;
        var without = plan.Variants.FirstOrDefault(other =>
            other.Scenario.Vsphere is { Resets: false } theirs && Key(theirs) == Key(settings)
        );
        if (without is not null)
        {
            throw new BadInputException(
                $"The configuration '{without.Name}' has no vsphere.reset and others have, "
                    + "so its runs would start from their VMs. Give it one too."
            );
        }
        return (await Of(variant.Scenario)!.Vms.PlanAsync(settings, cancel)).Describe();
    }

    public static void RequireLabel(HostState state, VSphereSettings settings)
    {
        if (
            HostFindings.Of(state, settings.Scheduler, null).ToList()
            is [{ Severity: Severity.Error } wrong, .. var causes]
        )
        {
            throw new RunFailedException(
                string.Join(
                    ' ',
                    [
                        wrong.Message,
                        .. causes.Select(cause => cause.Message),
                        settings.Switches
                            ? "The options were set and the host rebooted, so they do not act on this CPU."
                            : wrong.Remedy,
                    ]
                )
            );
        }
    }

    /// <summary>One scenario for each host that this plan switches.</summary>
    public IEnumerable<Scenario> Switching() =>
        Scenarios.Where(scenario => scenario.Vsphere!.Switches).DistinctBy(scenario => Key(scenario.Vsphere!));

    /// <summary>One scenario for each host whose VMs this plan resets.</summary>
    public IEnumerable<Scenario> Resetting() =>
        Scenarios.Where(scenario => scenario.Vsphere!.Resets).DistinctBy(scenario => Key(scenario.Vsphere!));

    public async ValueTask DisposeAsync()
    {
        foreach (var host in _hosts.Values)
            host.Dispose();
        foreach (var session in _sessions.Values)
        {
            try
            {
                await session.DisposeAsync();
            }
            catch (Exception error)
            {
                Logs.Controller.Fault(error, "Logging out of vSphere failed.");
            }
        }
    }

    private static (Uri?, string?) Key(VSphereSettings settings) =>
        (settings.Server(), settings.Host?.ToUpperInvariant());
}
