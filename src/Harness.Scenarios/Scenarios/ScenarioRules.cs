using System.Net;
using Harness.Control.Yaml;
using Harness.Launching;
using Harness.Launching.Remote;
using Harness.Protocol.Workloads;
using Harness.Simulation;

namespace Harness.Control.Scenarios;

/// <summary>Mistakes that no single value shows, each with the key to point at.</summary>
internal static class ScenarioRules
{
    public static IEnumerable<(string Path, string Message)> OfTarget(Scenario scenario) =>
        [
            .. TargetRules.Check(scenario.Target).Select(problem => ($"target.{problem.Key}", problem.Message)),
            .. OfAccounts(scenario.Accounts, scenario.Target),
            .. OfController(scenario.Controller, scenario.Target),
            .. scenario.Launchers is { } launchers ? OfLaunchers(launchers, scenario.Target) : [],
            .. OfHosts(scenario),
        ];

    public static IEnumerable<(string Path, string Message)> OfWorkloads(Scenario scenario)
    {
        if (scenario.IsSimulated)
            return [];

        var hasWorkload = scenario.Workload.Steps.Count > 0;
        if (scenario.Mix is { } mix)
        {
            if (hasWorkload)
                return [("mix", "give a workload or a mix, not both.")];
            return mix.SelectMany((part, i) => WorkloadRules.Check(part.Workload, $"mix.{i + 1}.workload"));
        }

        if (hasWorkload)
            return WorkloadRules.Check(scenario.Workload, "workload");
        const string Missing =
            "workload is missing. What each user does: the path of a workload file, or the workload itself.";
        return [("workload", Missing)];
    }

    public static IEnumerable<(string Path, string Message)> OfMethod(Scenario scenario)
    {
        var threshold = scenario.Limits.Threshold;
        object?[] ways = [threshold.Margin, threshold.Factor, threshold.Absolute];
        if (ways.Count(given => given is not null) > 1)
            yield return ("limits.threshold", "limits.threshold takes only one of margin, factor and absolute.");

        if (scenario.Limits.SilentAfter < 3 * scenario.Controller.Heartbeat)
        {
            yield return (
                "limits.silent_after",
                "limits.silent_after must be at least three times controller.heartbeat, "
                    + "or working sessions would look silent."
            );
        }

        if (scenario.Probe.OpenKeys is { } keys && Keyboard.Parse(keys) is null)
            yield return ("probe.open_keys", "probe.open_keys must be keys, such as ctrl+a.");
        if (scenario.Vsimax.Dropped >= scenario.Vsimax.Fastest)
            yield return ("vsimax", "vsimax.dropped must be less than vsimax.fastest.");
    }

    private static IEnumerable<(string Path, string Message)> OfHosts(Scenario scenario)
    {
        if (scenario.Model is { } model)
            return OfModel(model, scenario);
        return scenario.Vsphere?.Problems(scenario.PhysicalHosts) ?? [];
    }

    private static IEnumerable<(string Path, string Message)> OfModel(ModelSettings model, Scenario scenario)
    {
        const double MostEvents = 2e7;
        const int MostVms = 1000;
        if (scenario.Desktops > MostVms)
            yield return ("desktops", $"the model takes up to {MostVms:#,0} desktops.");

        var cpus = model.LogicalCpus(scenario.Vsphere!.Scheduler!.Value);
        if (model.Vcpus > cpus)
            yield return ("model.vcpus", $"a VM with {model.Vcpus} vCPUs cannot start on {cpus} logical CPUs.");

        var shortest = new[] { model.Think, scenario.Probe.Every, scenario.Limits.SilentAfter }.Min();
        var length = scenario.Ramp.Over + scenario.Ramp.Hold + (scenario.Setup().Dwell?.UsualLength ?? TimeSpan.Zero);
        var events = (scenario.Ramp.Sessions + model.Vms) * (length / shortest);
        if (events > MostEvents)
        {
            yield return (
                "ramp",
                $"the model takes at most {MostEvents:#,0} rounds of work in a run. "
                    + "Use fewer sessions, a shorter run or a longer model.think."
            );
        }
    }

    private static IEnumerable<(string Path, string Message)> OfAccounts(AccountSettings accounts, Target target)
    {
        if (accounts is { Pattern: not null, Csv: not null })
            yield return ("accounts", "accounts takes a pattern or a csv, not both.");
        if (Escapes.Problem("accounts.pattern", accounts.Pattern, @"LAB\vdi{n:000}") is { } escaped)
        {
            yield return ("accounts.pattern", escaped);
        }
        else if (accounts.Pattern is { } pattern && !Accounts.IsPattern(pattern))
        {
            yield return (
                "accounts.pattern",
                @"accounts.pattern needs {n} or {n:000} in the user's name, as in 'LAB\vdi{n:000}'."
            );
        }

        if (accounts.Password?.NamesOnePlace() == false)
            yield return ("accounts.password", "accounts.password takes one of env and file.");

        var hasAccounts = accounts is { Csv: not null } or { Pattern: not null, Password: not null };
        if (target.NeedsPassword() && !hasAccounts)
            yield return ("accounts", "this target needs accounts: a pattern and a password, or a csv.");
    }

    private static IEnumerable<(string Path, string Message)> OfLaunchers(LauncherSettings launchers, Target target)
    {
        if (target.Connector == ConnectorKind.Local)
            yield return ("launchers", "local sessions run on the controller's machine, and so take no launchers.");
        if (NatsAccess.Problem(launchers.Server) is { } problem)
            yield return ("launchers.server", $"launchers.server {problem}");
        if (launchers.Password?.NamesOnePlace() == false)
            yield return ("launchers.password", "launchers.password takes one of env and file.");
    }

    private static IEnumerable<(string Path, string Message)> OfController(ControllerSettings controller, Target target)
    {
        if (controller.LiveEndpoint() is null && !"off".Equals(controller.Live, StringComparison.OrdinalIgnoreCase))
        {
            yield return (
                "controller.live",
                "controller.live must be an IP address with a port, such as 0.0.0.0:7444, or off."
            );
        }

        var url = Uri.TryCreate(controller.Url, UriKind.Absolute, out var parsed) ? parsed : null;
        if (controller.Url is not null && url is not { Scheme: "https", UserInfo: "" })
            yield return ("controller.url", "controller.url must be like https://perf01.lab.example:7443.");

        if (controller.Endpoint(target) is not { } listen)
        {
            yield return (
                "controller.listen",
                "controller.listen must be an IP address with a port, such as 0.0.0.0:7443."
            );
            yield break;
        }
        if (target.Endpoint() is not { IsLoopback: false } remote)
            yield break;

        var cannot = $"agents on {remote.Host} could not reach the controller";
        var lacksName = controller.Url is null && ControllerSettings.IsEveryInterface(listen);
        if (IPAddress.IsLoopback(listen.Address) || listen.Port == 0)
        {
            yield return (
                "controller.listen",
                $"{cannot}, which listens on {listen}. "
                    + "Set controller.listen to 0.0.0.0:7443, and controller.url to this machine's https address."
            );
        }
        else if (url?.IsLoopback == true || lacksName)
        {
            yield return (
                "controller.url",
                $"{cannot} without its name. "
                    + $"Set controller.url to https://NAME:{listen.Port}, "
                    + "with the name that they know this machine by."
            );
        }
    }
}
