using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Control.Scenarios;
using Harness.Logging;
using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.Control.Esxi;

/// <summary>
/// The ESXi hosts of a plan. All its runs share one login to each server, so a rejected password is tried once in all.
/// </summary>
internal sealed class PlanHypervisors(Plan plan, Action<string> say, TimeProvider time) : IAsyncDisposable
{
    private readonly Dictionary<(Uri, string), VSphereSession> _sessions = [];
    private readonly Dictionary<(Uri?, string?), Hypervisor> _hosts = [];

    public bool IsRejected => _sessions.Values.Any(session => session.IsRejected);

    private IEnumerable<Scenario> Scenarios =>
        plan.Variants.Select(variant => variant.Scenario).Where(scenario => scenario.Vsphere?.Address is not null);

    /// <summary>The scenario's ESXi host; null when it names none.</summary>
    public Hypervisor? Of(Scenario scenario)
    {
        if (scenario.Vsphere is not { Address: not null } settings)
            return null;
        if (_hosts.TryGetValue(Key(settings), out var known))
            return known;

        var host = new EsxiHost(SessionFor(settings), settings.Host);
        var lists = VmListsFor(settings);
        var stateFolder = scenario.Controller.Identity ?? UserFolders.Identity;
        var hypervisor = new Hypervisor(host, settings, lists, stateFolder, new Progress(say), time)
        {
            ScenarioFile = plan.File,
        };
        _hosts[Key(settings)] = hypervisor;
        return hypervisor;
    }

    /// <summary>Finds out, without changing anything, whether the host can run this configuration.</summary>
    /// <returns>The host, in words.</returns>
    public async Task<string> CheckAsync(Scenario scenario, CancellationToken cancel)
    {
        var settings = scenario.Vsphere!;
        var hypervisor = Of(scenario)!;

        // Beside a reset, the hooks are for the guests, and will not switch the host.
        var hasHook = !settings.Resets && (scenario.Hooks.Apply ?? scenario.Hooks.Reset) is not null;
        if (!settings.AllowReboot && !hasHook && HasOtherScheduler(settings))
        {
            throw new BadInputException(
                "Changing the scheduler shuts the listed VMs down and reboots the host, before every run. "
                    + "If that is what you want, set vsphere.allow_reboot to true."
            );
        }

        var state = await hypervisor.Host.ReadAsync(cancel);
        if (settings.Switches)
        {
            if (await hypervisor.RefusalAsync(state, settings, cancel) is { } refusal)
                throw refusal;
            return $"{state.Name}, {state.Product}, can be switched";
        }

        if (!hasHook)
            RequireScheduler(state, settings);
        var scheduler = state.Effective is { } known ? Say.Word(known) : "unknown";
        return $"{state.Name}, {state.Product}, with the scheduler {scheduler}";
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

        var vmPlan = await Of(variant.Scenario)!.Vms.PlanAsync(settings, cancel);
        return vmPlan.Describe();
    }

    /// <exception cref="RunFailedException">The host runs another scheduler than the scenario says.</exception>
    public static void RequireScheduler(HostState state, VSphereSettings settings)
    {
        var findings = HostFindings.Of(state, settings.Scheduler, null).ToList();
        if (findings is not [{ Severity: Severity.Error } wrongScheduler, ..])
            return;

        // The findings after the first name its causes.
        var messages = findings.Select(finding => finding.Message);
        var advice = settings.Switches
            ? "The options were set and the host rebooted, so they do not act on this CPU."
            : wrongScheduler.Remedy;
        throw new RunFailedException(string.Join(' ', messages.Append(advice)));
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

    private VSphereSession SessionFor(VSphereSettings settings)
    {
        var server = settings.Server()!;
        var user = settings.User!;
        if (_sessions.TryGetValue((server, user), out var known))
            return known;

        var password = settings.Password!.Read("vsphere.password");
        var session = new VSphereSession(server, user, password, settings.Certificate);
        _sessions[(server, user)] = session;
        return session;
    }

    /// <summary>Joins the lists of all configurations that name this host.</summary>
    private VmLists VmListsFor(VSphereSettings settings)
    {
        var onSameHost = plan
            .Siblings.Select(each => each.Scenario.Vsphere)
            .OfType<VSphereSettings>()
            .Append(settings)
            .Where(each => Key(each) == Key(settings))
            .ToList();
        var testVms = onSameHost.SelectMany(each => each.Vms ?? []).Distinct();
        var otherVms = onSameHost.SelectMany(each => each.OtherVms).Distinct();
        return new VmLists([.. testVms], [.. otherVms]);
    }

    /// <summary>Whether another configuration wants a different scheduler on the same host.</summary>
    private bool HasOtherScheduler(VSphereSettings settings)
    {
        if (settings.Scheduler is null)
            return false;

        var onSameHost = Scenarios.Select(other => other.Vsphere!).Where(other => Key(other) == Key(settings));
        return onSameHost.Any(other => other.Scheduler is not null && other.Scheduler != settings.Scheduler);
    }
}
