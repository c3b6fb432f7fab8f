using Harness.Protocol;

namespace Harness.Agent;

/// <summary>
/// The command line of a session's agent or of a monitor.
/// It is read by hand because a parser library would load into every session.
/// </summary>
internal sealed class AgentOptions
{
    private const string Usage = """
        vdi-harness-agent [session] [--settings FILE] [--user NAME]
            Run this user's workload. Exits at once when the user is in no active run.
        vdi-harness-agent monitor [--settings FILE] [--once] [--launcher NAME] [--procmon EXE [--procmon-config PMC]]
            Report this machine's counters to every run, or with --once to the active one.
            With Process Monitor's program, trace a logon when a scenario has trace_logon.
        vdi-harness-agent selftest
            Test the desktop steps in this session, with the agent's own editor, and on Windows the registry steps.

        FILE is written by the controller. The default is agent-settings.json beside this program.
        """;

    private string? _procmon;
    private string? _procmonConfig;

    public bool IsMonitor { get; private init; }

    public string SettingsFile { get; private set; } = Path.Combine(AppContext.BaseDirectory, "agent-settings.json");

    /// <summary>Who to check in as, when the session is only a process and not a logon of that user.</summary>
    public string? User { get; private set; }

    /// <summary>Whether a monitor ends with the active run, and does not wait for the next.</summary>
    public bool Once { get; private set; }

    /// <summary>The launcher's name, when a monitor runs on a launcher and not on a session host.</summary>
    public string? Launcher { get; private set; }

    public ProcessMonitor? ProcessMonitor => _procmon is null ? null : new ProcessMonitor(_procmon, _procmonConfig);

    /// <summary>The help or the version, when that is all that was asked for.</summary>
    public string? TextToPrint { get; private set; }

    public static AgentOptions Parse(string[] arguments)
    {
        var options = new AgentOptions { IsMonitor = arguments is ["monitor", ..] };
        var remaining = new Queue<string>(arguments);
        if (arguments is ["session" or "monitor", ..])
            remaining.Dequeue();

        while (remaining.Count > 0 && options.TextToPrint is null)
            options.ReadOption(remaining);
        return options;
    }

    private static string ExistingFile(string file) =>
        File.Exists(file) ? Path.GetFullPath(file) : throw new BadInputException($"{file} does not exist.");

    private void ReadOption(Queue<string> remaining)
    {
        var option = remaining.Dequeue();
        var hasValue = remaining.Count > 0;
        switch (option)
        {
            case "--settings" when hasValue:
                SettingsFile = remaining.Dequeue();
                break;
            case "--user" when hasValue && !IsMonitor:
                User = remaining.Dequeue();
                break;
            case "--once" when IsMonitor:
                Once = true;
                break;
            case "--launcher" when hasValue && IsMonitor:
                Launcher = remaining.Dequeue();
                break;
            case "--procmon" when hasValue && IsMonitor:
                _procmon = ExistingFile(remaining.Dequeue());
                break;
            case "--procmon-config" when hasValue && IsMonitor:
                _procmonConfig = ExistingFile(remaining.Dequeue());
                break;
            case "--help" or "-h":
                TextToPrint = Usage;
                break;
            case "--version":
                TextToPrint = Product.Version;
                break;
            default:
                throw new BadInputException($"'{option}' is unknown here, or lacks its value.\n\n{Usage}");
        }
    }
}
