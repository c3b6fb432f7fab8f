using System.CommandLine;
using System.ComponentModel;
using System.Diagnostics;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Control.Experiments;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Cli.Commands;

internal static class RestoreCommand
{
    public const string Name = "restore";

    private const string AfterOption = "--after-process";

    public static Command Create()
    {
        var path = new Argument<string>("SCENARIO|FOLDER")
        {
            Description = "A scenario, or the folder of a run or an experiment.",
        };
        var forget = new Option<bool>("--forget")
        {
            Description =
                "Use this after you have restored the hosts by hand. "
                + "It stops the warnings, and changes nothing on the hosts.",
        };
        var after = new Option<int?>(AfterOption)
        {
            Description = "Wait for this process to end first.",
            Hidden = true,
        };
        var set = SharedOptions.Set();
        return new Command(Name, "Undo the changes that a killed run left on the hosts, and write its reports.")
        {
            path,
            forget,
            after,
            set,
        }.Does(async parsed =>
        {
            var given = parsed.GetRequiredValue(path);
            var restoration = new Restoration(Reply.Progress, TimeProvider.System);
            if (parsed.GetValue(forget))
                return Forgotten(restoration.Forget(given));

            using var signals = new Signals { HandOver = () => StartDetached(given) };
            if (parsed.GetValue(after) is { } controller)
                await Restoration.WaitForControllerAsync(controller, signals.Interruption.Abandon);
            var result = await restoration.RestoreAsync(
                given,
                parsed.GetValue(set) ?? [],
                signals.Interruption.Abandon
            );
            return Restored(result, given);
        });
    }

    /// <summary>
    /// Hands the restore to a new process. Windows ends this one 5 s after its console is closed, and a restore may
    /// take half an hour. The new process has a hidden console of its own, and inherits the passwords in this one's
    /// environment.
    /// </summary>
    public static void StartDetached(string path)
    {
        string[] arguments = [Name, Path.GetFullPath(path), AfterOption, $"{Environment.ProcessId}"];
        var program = Environment.ProcessPath!;
        if (Path.GetFileNameWithoutExtension(program) == "dotnet")
            arguments = [Environment.GetCommandLineArgs()[0], .. arguments];
        try
        {
            using var process = Process.Start(new ProcessStartInfo(program, arguments) { CreateNoWindow = true });
            Logs.Controller.Info($"Process {process?.Id} will restore the hosts and write the reports.");
        }
        catch (Win32Exception error)
        {
            Logs.Controller.Fault(error, "The restore could not be handed to another process.");
        }
    }

    private static Reply Forgotten(RestoreResult result) =>
        new(new { Forgotten = result.Found }, ["The hosts count as restored. Nothing was changed on them."]);

    private static Reply Restored(RestoreResult result, string path)
    {
        var warnings = result.Findings.Select(RunSummary.Describe).ToList();
        var reports = new List<string>();
        try
        {
            foreach (var folder in result.Folders.Append(path).Where(Directory.Exists))
                reports.AddRange(RunReports.BringUpToDate(folder));
        }
        catch (Exception error) when (error is IOException or BadInputException)
        {
            warnings.Add(error.Message);
        }

        var isRestored = result.Findings.Count == 0;
        var lines = reports.ConvertAll(report => $"Wrote {report}");
        if (isRestored)
        {
            var wasNeeded = result.Found.Count > 0;
            var answer = wasNeeded ? "The hosts are restored." : $"Nothing is recorded as still applied for {path}.";
            lines.Insert(0, answer);
        }

        var json = new
        {
            Restored = isRestored,
            result.Found,
            Reports = reports,
            result.Findings,
        };
        return new Reply(json, lines, warnings.Count == 0 ? ExitCodes.Done : ExitCodes.RunFailed)
        {
            Warnings = warnings,
        };
    }
}
