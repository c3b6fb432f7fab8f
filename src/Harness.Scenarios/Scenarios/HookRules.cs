using System.Text;
using System.Text.RegularExpressions;
using Harness.Analysis.Findings;
using Harness.Protocol;

namespace Harness.Control.Scenarios;

/// <summary>Mistakes in hooks that show without running them.</summary>
internal static partial class HookRules
{
    /// <summary>
    /// A restore hook that cannot start would otherwise show only at the end, with the hosts changed.
    /// </summary>
    /// <returns>How many programs there are.</returns>
    public static int RequirePrograms(Plan plan)
    {
        IEnumerable<string[]> CommandsOf(Variant variant) =>
            variant.Scenario.Hooks.All().Select(hook => HookCommands.Command(hook, variant, plan.Folder, guests: []));

        var commands = plan.Variants.SelectMany(CommandsOf).ToList();
        if (plan.Scenario.Hooks.Finished is { } finished)
            commands.Add(HookCommands.Command(finished, new Dictionary<string, string>(), plan.Folder));

        var scripts = commands.Select(PowerShellScript).OfType<string>();
        if (scripts.FirstOrDefault(script => !File.Exists(Path.Combine(plan.Folder, script))) is { } missing)
        {
            throw new BadInputException(
                $"The hook script '{missing}' was not found. A path is relative to the scenario's folder."
            );
        }

        var programs = commands.Select(command => command[0]).Distinct().ToList();
        foreach (var program in programs)
        {
            var file = Programs.Find(program)
                ?? throw new BadInputException(
                    $"The hook program '{program}' was not found, or is not executable. "
                        + "A path is relative to the scenario's folder."
                );
            if (IsScriptWithCrLf(file, needsShebang: true))
                throw new BadInputException(CrLfProblem(file));
        }
        return programs.Count;
    }

    /// <summary>Only a warning, since a script may have braces of its own.</summary>
    public static Finding? UnknownPlaceholders(IEnumerable<Variant> variants)
    {
        var unknown = variants.SelectMany(UnknownPlaceholdersOf).Distinct().ToList();
        if (unknown.Count == 0)
            return null;

        var names = string.Join(" and ", unknown);
        return Finding.Warning(
            "unknown-placeholder",
            $"A hook has {names}, which is not filled in, so it gets the same text for every configuration.",
            string.Join(' ', unknown.Select(RemedyFor).Distinct())
        );
    }

    /// <returns>A sentence to add to a hook's failure, or nothing.</returns>
    public static string LikelyCause(IReadOnlyList<string> command, string folder)
    {
        var isShell = UnixShells.Contains(Path.GetFileName(command[0]));
        var file = isShell ? command.Skip(1).FirstOrDefault(argument => !argument.StartsWith('-')) : command[0];
        var script = Path.Combine(folder, file ?? "");
        return IsScriptWithCrLf(script, needsShebang: !isShell) ? $" {CrLfProblem(script)}" : "";
    }

    public static IEnumerable<string> PlaceholdersIn(Hook hook) =>
        hook.Command.SelectMany(argument => WordInBraces().Matches(argument)).Select(match => match.Value);

    private static IEnumerable<string> UnknownPlaceholdersOf(Variant variant) =>
        variant
            .Scenario.Hooks.All()
            .SelectMany(PlaceholdersIn)
            .Except(HookCommands.Placeholders(variant, guests: []).Keys);

    private static string RemedyFor(string placeholder) =>
        placeholder switch
        {
            HookCommands.Mitigations => "Give each configuration the key mitigations.",
            HookCommands.Guests => $"{HookCommands.Guests} needs vsphere.reset.",
            _ => $"Did you mean {HookCommands.Configuration}?",
        };

    /// <returns>The file that follows PowerShell's -File, or null for any other command.</returns>
    private static string? PowerShellScript(string[] command)
    {
        var program = Path.GetFileNameWithoutExtension(command[0]).ToLowerInvariant();
        if (program is not ("pwsh" or "powershell"))
            return null;
        // What follows a command or a script is theirs, and may have a -File of its own.
        var start = Array.FindIndex(command, BeginsWhatPowerShellRuns);
        var isFile = start >= 0 && command[start].Equals("-File", StringComparison.OrdinalIgnoreCase);
        var script = isFile ? command.ElementAtOrDefault(start + 1) : null;
        return script?.EndsWith(".ps1", StringComparison.OrdinalIgnoreCase) == true ? script : null;
    }

    private static bool BeginsWhatPowerShellRuns(string argument) =>
        argument.ToLowerInvariant() is "-file" or "-command" or "-c"
        || argument.EndsWith(".ps1", StringComparison.OrdinalIgnoreCase);

    private static string CrLfProblem(string file) =>
        $"The script {Path.GetFullPath(file)} has Windows line ends (CRLF), which Linux takes as part of each command. "
        + "Save it with LF line ends, or run dos2unix on it.";

    private static bool IsScriptWithCrLf(string file, bool needsShebang)
    {
        if (OperatingSystem.IsWindows() || !File.Exists(file))
            return false;
        try
        {
            var start = new byte[512];
            using var stream = File.OpenRead(file);
            var length = stream.Read(start);
            var text = Encoding.Latin1.GetString(start, 0, length);
            var firstLine = text.Split('\n')[0];
            return firstLine.EndsWith('\r') && (!needsShebang || firstLine.StartsWith("#!", StringComparison.Ordinal));
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // A program may be run without the right to read it.
            return false;
        }
    }

    /// <summary>Leaves out the shells' own ${name}, @{name} and %{name}.</summary>
    [GeneratedRegex(@"(?<![$@%])\{[A-Za-z_][A-Za-z_.]*\}")]
    private static partial Regex WordInBraces();
}
