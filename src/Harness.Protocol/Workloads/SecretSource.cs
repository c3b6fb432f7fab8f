using System.ComponentModel;
using Harness.Protocol.Settings;

namespace Harness.Protocol.Workloads;

/// <summary>Where the controller finds a secret. Exactly one of these is set.</summary>
public sealed record SecretSource
{
    [Description("The controller's environment variable that holds the secret.")]
    public string? Env { get; init; }

    [Description("A file on the controller whose first line is the secret."), LocalPath]
    public string? File { get; init; }

    [Description("The column of the data file that holds each session's secret.")]
    public string? Column { get; init; }
}
