using System.CommandLine;
using System.CommandLine.Parsing;
using Harness.Cli.Commands;
using Harness.Cli.Terminal;
using Harness.Control.Experiments;
using Harness.Control.Studies;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Cli;

/// <summary>Carries out one command. However that ends, it gives one reply and an exit code.</summary>
internal sealed class Invocation(ParseResult parsed)
{
    /// <summary>
    /// The commands that keep a log. The others only read and write files, and log nothing but a fault.
    /// </summary>
    private static readonly string[] TargetCommands = ["run", "check", "warm-up", "host", "restore", "launcher"];

    /// <summary>Long enough to log sessions off and reboot a host.</summary>
    private static readonly TimeSpan OrderlyEndLimit = TimeSpan.FromHours(1);

    private readonly bool _touchesTarget = TargetCommands.Contains(parsed.CommandResult.Command.Name);
    private readonly bool _json = parsed.GetValue(Reply.JsonOption);
    private readonly List<string> _arguments = [.. parsed.Tokens.Select(token => token.Value)];

    /// <summary>For a command that only works on files, an output that it cannot write is bad input.</summary>
    private int FileFailureCode => _touchesTarget ? ExitCodes.RunFailed : ExitCodes.BadInput;

    public async Task<int> RunAsync(Func<ParseResult, Task<Reply>> action)
    {
        if (_touchesTarget)
            CommandLog.Start(_arguments);

        var command = Task.Run(() => ReplyOfAsync(action));
        await Task.WhenAny(command, Faults.OnAnyThread);
        var reply = Faults.OnAnyThread.IsCompleted ? await AfterFaultAsync(command) : await command;

        if (_touchesTarget)
            CommandLog.End(reply);
        return await ShowAsync(WithLogs(reply));
    }

    private static bool IsWrongPath(Exception error) =>
        error
            is FileNotFoundException
                or DirectoryNotFoundException
                or PathTooLongException
                or UnauthorizedAccessException;

    private async Task<Reply> ReplyOfAsync(Func<ParseResult, Task<Reply>> action)
    {
        try
        {
            if (_arguments.Contains(""))
                throw new BadInputException("An argument is empty.");
            WarnOfUnrestoredHosts();
            var reply = await action(parsed);
            // The lines may be lazy. They are worked out here, so that a fault in them is caught.
            return reply with { Lines = [.. reply.Lines], Warnings = [.. reply.Warnings] };
        }
        catch (BadInputException error)
        {
            return Reply.Failure(ExitCodes.BadInput, error.Problems);
        }
        catch (RunFailedException error)
        {
            return Reply.Failure(ExitCodes.RunFailed, [error.Message]);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            if (_touchesTarget)
                Logs.Controller.Fault(error, "A file or a stream failed.");
            return Reply.Failure(IsWrongPath(error) ? ExitCodes.BadInput : FileFailureCode, [error.Message]);
        }
        // Without a signal, it is a time limit that nothing caught.
        catch (OperationCanceledException) when (Signals.HasStopped)
        {
            return Reply.Failure(ExitCodes.Interrupted, ["Interrupted."]);
        }
        catch (Exception error)
        {
            return Faults.Report(error);
        }
    }

    /// <summary>The warning comes before the command starts, since the command may take all night.</summary>
    private void WarnOfUnrestoredHosts()
    {
        if (parsed.CommandResult.Command.Name == RestoreCommand.Name)
            return;
        try
        {
            var values = parsed.Tokens.Where(token => token.Type == TokenType.Argument).Select(token => token.Value);
            var paths = StudySource.Paths(values).Where(Path.Exists).ToList();
            var restoration = new Restoration(Reply.Progress, TimeProvider.System);
            var warnings = restoration.Warnings(paths, ofAnyScenario: _touchesTarget);
            foreach (var warning in warnings.Select(RunSummary.Describe))
            {
                Reply.Progress(warning);
                if (_touchesTarget)
                    Logs.Controller.Warn(warning);
            }
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            Logs.Controller.Fault(error, "Could not check whether an earlier run left its hosts changed.");
        }
    }

    /// <summary>
    /// The fault has stopped the command as Ctrl+C would, so it still logs off, restores and reports.
    /// </summary>
    private async Task<Reply> AfterFaultAsync(Task command)
    {
        if (_touchesTarget)
            await command.WaitAsync(OrderlyEndLimit).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        return Faults.Report(await Faults.OnAnyThread);
    }

    private Reply WithLogs(Reply reply)
    {
        var hasLogs = _touchesTarget && File.Exists(Logs.ControllerFile);
        if (reply.ExitCode != ExitCodes.RunFailed || !hasLogs)
            return reply;
        return reply with
        {
            Warnings = reply.Warnings.Append($"The logs are in {Logs.Folder}"),
            Log = reply.IsFailure ? Logs.ControllerFile : reply.Log,
        };
    }

    private async Task<int> ShowAsync(Reply reply)
    {
        IReadOnlyList<string> lines;
        try
        {
            lines = reply.Render(_json);
        }
        catch (Exception error)
        {
            reply = Faults.Report(error);
            lines = reply.Render(_json);
        }

        // Both streams may go to one terminal, so each waits for the other.
        await Printer.Errors.DrainAsync();
        foreach (var line in lines)
            Printer.Output.WriteLine(line);
        await Printer.Output.DrainAsync();
        if (Printer.Output.Failure is { } failure)
            reply = Unprinted(reply, failure);
        foreach (var warning in reply.Warnings)
            Reply.Progress(warning);
        return reply.ExitCode;
    }

    /// <summary>A script must not take a result that it never got for a verdict.</summary>
    private Reply Unprinted(Reply reply, string failure)
    {
        var problem =
            $"The result could not be written to standard output: {failure.TrimEnd('.')}. "
            + "Redirect it to a disk with free space.";
        if (_touchesTarget)
            Logs.Controller.Warn(problem);

        var isVerdict = reply.ExitCode is ExitCodes.Done or ExitCodes.GateFailed;
        if (isVerdict)
            return Reply.Failure(FileFailureCode, [problem]);
        return reply with { Warnings = reply.Warnings.Append(problem) };
    }
}
