using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Launching;
using Harness.Protocol.Settings;

namespace Harness.Control.Scenarios;

public sealed record ExperimentSettings
{
    [Description("How many times an invalid run is tried again."), Range(0, 10)]
    public int Retries { get; init; } = 1;

    [
        Description(
            "How many session hosts' monitors to wait for. "
                + "The default is as many as reported to this configuration's last run."
        ),
        Range(0, 10_000)
    ]
    public int? SessionHosts { get; init; }

    [Description("How long the hosts must be quiet before a run. The default is 30s, and 3s for local sessions.")]
    public TimeSpan? Settle { get; init; }

    [Description("A host counts as quiet while it uses less than this share of its CPU."), Range(0.01, 1), Share]
    public double IdleCpu { get; init; } = 0.15;

    [Description(
        "How long to wait for the hosts to be ready, on top of settle. The default is 15m, and 20s for local sessions."
    )]
    public TimeSpan? ReadyTimeout { get; init; }

    [Description("With repeats: auto, the time that the experiment may take, with its restore."), Range(1, 2_592_000)]
    public TimeSpan? Within { get; init; }

    [
        Description(
            "The difference in capacity that is too small to matter. "
                + "The default is 0.05 with repeats: auto, otherwise 0.03."
        ),
        Range(0.001, 0.5),
        Share
    ]
    public double? Margin { get; init; }

    internal TimeSpan SettleWith(Target target) =>
        Settle ?? TimeSpan.FromSeconds(target.Connector == ConnectorKind.Local ? 3 : 30);

    internal TimeSpan ReadyTimeoutWith(Target target) =>
        ReadyTimeout ?? TimeSpan.FromSeconds(target.Connector == ConnectorKind.Local ? 20 : 900);
}

public sealed record Hooks
{
    [Description("Puts a configuration in place. It runs whenever the configuration changes.")]
    public Hook? Apply { get; init; }

    [Description("Brings the hosts to the same cold state. It runs before every run.")]
    public Hook? Reset { get; init; }

    [Description("Fails unless the configuration is in effect. It runs before every run, once the hosts are ready.")]
    public Hook? Verify { get; init; }

    [Description("Puts the original state back. It runs at the end, also after a failure or Ctrl+C.")]
    public Hook? Restore { get; init; }

    [Description(
        "Runs at every end of `run`, with {outcome} and {report} filled in. Its failure changes no exit code."
    )]
    public Hook? Finished { get; init; }

    /// <summary>The hooks that change or check the hosts, which are all but <see cref="Finished"/>.</summary>
    internal IEnumerable<Hook> All() => new[] { Apply, Reset, Verify, Restore }.OfType<Hook>();
}

public sealed record Hook
{
    [
        Description("The program and its arguments, in which {configuration} is filled in. No shell reads them."),
        Required,
        Shorthand
    ]
    public IReadOnlyList<string> Command { get; init; } = [];

    [Description("The hook is ended, and has failed, when it takes this long."), Range(0.1, 86_400)]
    public TimeSpan Timeout { get; init; } = TimeSpan.FromMinutes(10);
}
