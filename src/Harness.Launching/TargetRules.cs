using System.Reflection;
using System.Text.Json;
using System.Text.RegularExpressions;
using Harness.Launching.Connectors;

namespace Harness.Launching;

public static partial class TargetRules
{
    /// <summary>Mistakes that no single value shows, each with its key under <c>target</c>.</summary>
    public static IEnumerable<(string Key, string Message)> Check(Target target)
    {
        var connector = target.Connector.ToString().ToLowerInvariant();
        foreach (var key in KeysOfOtherConnectors(target))
            yield return (key, $"target.{key} does not apply to the {connector} connector.");

        if (target.Resolution is { } size && !Size().IsMatch(size))
            yield return ("resolution", "target.resolution must be like 1920x1080.");

        // Clients read their options line by line.
        string?[] passedToClient = [target.Address, target.Gateway, target.LoadBalanceInfo, .. target.Options ?? []];
        if (passedToClient.OfType<string>().Any(text => text.Any(char.IsControl)))
            yield return ("address", "target.address, gateway, load_balance_info and options must each be one line.");

        if (target.Address is not null && target.Endpoint() is not { UserInfo: "" })
        {
            yield return (
                "address",
                "target.address must be a host name or IP address, with an optional :PORT, "
                    + "and with no user or password."
            );
        }

        if (target.Connector == ConnectorKind.Model)
            yield break;
        foreach (var problem in IConnector.Kind(target.Connector).Check(target))
            yield return problem;
    }

    /// <summary>The keys that are set, although the target's connector does not read them.</summary>
    private static IEnumerable<string> KeysOfOtherConnectors(Target target)
    {
        foreach (var property in typeof(Target).GetProperties())
        {
            var readers = property.GetCustomAttribute<ForAttribute>()?.Connectors;
            var isForOthers = readers is not null && !readers.Contains(target.Connector);
            if (isForOthers && property.GetValue(target) is not null)
                yield return JsonNamingPolicy.SnakeCaseLower.ConvertName(property.Name);
        }
    }

    [GeneratedRegex(@"\A[1-9][0-9]{2,3}x[1-9][0-9]{2,3}\z")]
    private static partial Regex Size();
}
