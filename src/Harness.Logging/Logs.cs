using Microsoft.Extensions.Logging;

namespace Harness.Logging;

/// <summary>
/// The logs of this process, a file each. A process carries out one command, so they are static. Writing to them never
/// throws, and cuts out each of the <see cref="Secrets"/>. Until <see cref="Begin"/> they are written nowhere.
/// </summary>
public static class Logs
{
    public const string FolderName = "logs";

    private static readonly LogWriter Writer = new();

    public static ILogger Controller { get; } = Open("controller");

    public static ILogger Launchers { get; } = Open("launchers");

    /// <summary>What the sessions' clients printed last.</summary>
    public static ILogger Clients { get; } = Open("clients");

    /// <summary>The agents' own logs, as their monitors pass them on.</summary>
    public static ILogger Agents { get; } = Open("agents");

    public static ILogger Hooks { get; } = Open("hooks");

    public static ILogger StoreFront { get; } = Open("storefront");

    public static ILogger VSphere { get; } = Open("vsphere");

    /// <summary>Where they are written now. The folder is made with the first line.</summary>
    public static string? Folder => Writer.Folder;

    /// <summary>The file to read first after a failure.</summary>
    public static string? ControllerFile => Folder is { } folder ? Path.Combine(folder, "controller.log") : null;

    /// <summary>Until a run has its folder, the logs go to one of the <see cref="CommandLogs"/>.</summary>
    /// <param name="show">Gets each line too.</param>
    public static void Begin(string command, Action<string>? show) =>
        Writer.Begin(CommandLogs.NewFolder(command), show);

    /// <summary>Goes on in a run's folder, which first gets what was logged while that run was prepared.</summary>
    public static void EnterRun(string runFolder) => Writer.Enter(runFolder, isRun: true);

    /// <summary>Goes on in an experiment's folder. Call it again after each run.</summary>
    public static void EnterExperiment(string experimentFolder) => Writer.Enter(experimentFolder, isRun: false);

    private static FileLogger Open(string name) => new(name, Writer);
}
