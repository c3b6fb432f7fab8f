using Harness.Analysis;

namespace Harness.Control.Scenarios;

/// <summary>Fills in the placeholders of a hook, to make the command that is run.</summary>
internal static class HookCommands
{
    public const string Configuration = "{configuration}";
    public const string Mitigations = "{mitigations}";
    public const string Guests = "{guests}";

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

        // A bare name is looked for on the PATH, and a path is relative to the scenario.
        var isPath = Path.GetFileName(command[0]) != command[0];
        if (isPath)
            command[0] = Path.Combine(folder, command[0]);
        return command;
    }
}
