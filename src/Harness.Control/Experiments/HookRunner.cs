using System.Diagnostics;
using Harness.Analysis;
using Harness.Control.Scenarios;
using Harness.Launching.Processes;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Control.Experiments;

/// <summary>Runs hooks in the scenario's folder, and passes on what they print.</summary>
/// <param name="record">Learns of each hook's process, which outlives a killed controller.</param>
internal sealed class HookRunner(ChangeRecord record, Progress progress)
{
    public const string Configuration = "{configuration}";
    public const string Mitigations = "{mitigations}";
    public const string Guests = "{guests}";

    private static readonly TimeSpan EndingLimit = TimeSpan.FromSeconds(30);

    /// <summary>Configurations for which this is equal are restored by one run of their hook.</summary>
    public static string RestoreCommand(Variant variant) =>
        string.Join('\0', variant.Scenario.Hooks.Restore?.Command ?? []);

    /// <summary>The placeholders that this configuration fills in, each with its text.</summary>
    /// <param name="guests">The host names of the test VMs.</param>
    public static Dictionary<string, string> Placeholders(Variant variant, IReadOnlyList<string> guests)
    {
        var placeholders = new Dictionary<string, string> { [Configuration] = variant.Name };
        if (variant.Scenario.Mitigations is { } mitigations)
            placeholders[Mitigations] = Say.Word(mitigations);
        if (variant.Scenario.Vsphere is { Resets: true })
            placeholders[Guests] = string.Join(',', guests);
        return placeholders;
    }

    public static bool NeedsGuests(Hook? hook, Variant variant) =>
        variant.Scenario.Vsphere is { Resets: true }
        && hook?.Command.Any(argument => argument.Contains(Guests, StringComparison.Ordinal)) == true;

    public static string[] Command(Hook hook, Variant variant, string folder, IReadOnlyList<string> guests) =>
        Command(hook, Placeholders(variant, guests), folder);

    public static string[] Command(Hook hook, Dictionary<string, string> placeholders, string folder)
    {
        var command = hook.Command.ToArray();
        foreach (var (placeholder, text) in placeholders)
            command = Array.ConvertAll(command, argument =>
                argument.Replace(placeholder, text, StringComparison.Ordinal)
            );
        if (Path.GetFileName(command[0]) != command[0])
            command[0] = Path.Combine(folder, command[0]);
        return command;
    }

    /// <summary>A killed controller's hook could otherwise finish after the restore, and undo it.</summary>
    /// <exception cref="RunFailedException">It could not be ended.</exception>
    public async Task EndLeftoversAsync(CancellationToken cancel)
    {
        var hooks = record.Earlier().Prepend(record).Select(each => each.Changes.Hook).OfType<ProcessMark>();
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
        var command = Command(hook, variant, folder, guests);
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
            record.Save(record.Changes with { Hook = ProcessMark.Of(process.Id) });
            var problem = await process.FinishAsync(hook.Timeout, cancel);
            outcome = problem?.TrimEnd('.') ?? "exited with code 0";
            if (problem is not null)
                throw new RunFailedException(
                    Secrets.Hide($"{title} {outcome}.{HookRules.LikelyCause(command, folder)}")
                );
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
