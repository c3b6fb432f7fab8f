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
        foreach (var property in typeof(Target).GetProperties())
        {
            var key = JsonNamingPolicy.SnakeCaseLower.ConvertName(property.Name);
            if (
                property.GetCustomAttribute<ForAttribute>() is { } used
                && !used.Connectors.Contains(target.Connector)
                && property.GetValue(target) is not null
            )
            {
                yield return (
                    key,
                    $"target.{key} does not apply to the {target.Connector.ToString().ToLowerInvariant()} connector."
                );
            }
        }
        if (target.Resolution is { } size && !Size().IsMatch(size))
            yield return ("resolution", "target.resolution must be like 1920x1080.");
        // Clients read their options line by line.
        if (
            new[] { target.Address, target.Gateway, target.LoadBalanceInfo }
                .Concat(target.Options ?? [])
                .Any(text => text?.Any(char.IsControl) == true)
        )
        {
            yield return ("address", "target.address, gateway, load_balance_info and options must each be one line.");
        }

        if (target.Address is not null && target.Endpoint() is not { UserInfo: "" })
        {
            yield return (
                "address",
                "target.address must be a host name or IP address, with an optional :PORT, and with no user or password."
            );
        }

        foreach (
            var problem in target.Connector == ConnectorKind.Model
                ? []
                : IConnector.Kind(target.Connector).Check(target)
        )
        {
            yield return problem;
        }
    }

    [GeneratedRegex(@"\A[1-9][0-9]{2,3}x[1-9][0-9]{2,3}\z")]
    private static partial Regex Size();
}
