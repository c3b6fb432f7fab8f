using System.Diagnostics;
using Harness.Control.Scenarios;
using Harness.Launching.Processes;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Control.Experiments;

/// <summary>Runs hooks in the scenario's folder, and passes on what they print.</summary>
/// <param name="record">Learns of each hook's process, which outlives a killed controller.</param>
internal sealed class HookRunner(ChangeRecord record, Progress progress)
{
    private static readonly TimeSpan EndingLimit = TimeSpan.FromSeconds(30);

    /// <summary>
    /// Ends the hooks that a killed controller left running. One could otherwise finish after the restore, and undo it.
    /// </summary>
    /// <exception cref="RunFailedException">It could not be ended.</exception>
    public async Task EndLeftoversAsync(CancellationToken cancel)
    {
        var hooks = record.Earlier().Prepend(record).Select(each => each.Changes.Hook).OfType<ProcessIdentity>();
        foreach (var hook in hooks.Where(hook => hook.IsRunning))
        {
            progress.Tell($"Ending a hook that an earlier controller left running, process {hook.Id}.");
            var hasEnded = hook.TryKill() && await hook.WaitForEndAsync(EndingLimit, cancel);
            if (!hasEnded)
            {
                throw new RunFailedException(
                    $"A hook of an earlier controller still runs as process {hook.Id}, and could not be ended. "
                        + "End it or wait for it, and try again."
                );
            }
        }
    }

    /// <exception cref="RunFailedException">It failed, or passed its time limit.</exception>
    public async Task RunAsync(
        string name,
        Hook? hook,
        Variant variant,
        IReadOnlyList<string> guests,
        CancellationToken cancel
    )
    {
        if (hook is null)
            return;

        cancel.ThrowIfCancellationRequested();
        var folder = record.Changes.HookFolder;
        var command = HookCommands.Command(hook, variant, folder, guests);
        var environment = new Dictionary<string, string?> { ["VDI_HARNESS_CONFIGURATION"] = variant.Name };
        foreach (var secret in variant.Scenario.SecretVariables)
            environment[secret] = null;

        var title = $"The {name} hook of {variant.Name}";
        progress.Tell($"  {name} {variant.Name}");
        Logs.Hooks.Info($"{title} starts in {folder}: {string.Join(' ', command)}");
        var elapsed = Stopwatch.StartNew();
        var outcome = "was not run to its end";
        try
        {
            var process = new ChildProcess(command, environment, PassOn, folder: folder);
            record.Save(record.Changes with { Hook = ProcessIdentity.Of(process.Id) });
            var problem = await process.FinishAsync(hook.Timeout, cancel);
            outcome = problem?.TrimEnd('.') ?? "exited with code 0";
            if (problem is not null)
            {
                throw new RunFailedException(
                    Secrets.Hide($"{title} {outcome}.{HookRules.LikelyCause(command, folder)}")
                );
            }
        }
        finally
        {
            Logs.Hooks.Info($"After {elapsed.Elapsed.TotalSeconds:0.0} s: {title} {outcome}.");
        }
    }

    private void PassOn(string line)
    {
        Logs.Hooks.Info($"> {line}");
        progress.Show($"    {line}");
    }
}
