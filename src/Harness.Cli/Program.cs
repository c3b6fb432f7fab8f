using System.CommandLine;
using Harness.Cli;
using Harness.Cli.Commands;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Launching.Rdp;
using Harness.Logging;
using Harness.Protocol;

if (args is [RdpWorker.Command])
    return RdpWorker.Run();

Printer.TakeOverConsole();
Faults.WatchAllThreads();

var root = new RootCommand("Finds how many users an RDSH or Citrix host carries.")
{
    InitCommand.Create(),
    CheckCommand.Create(),
    PlanCommand.Create(),
    WarmUpCommand.Create(),
    RunCommand.Create(),
    AnalyzeCommand.Create(),
    CompareCommand.Create(),
    HistoryCommand.Create(),
    SizeCommand.Create(),
    ReportCommand.Create(),
    ImportCommand.Create(),
    LoginEnterpriseCommand.Create(),
    ExportCommand.Create(),
    TryCommand.Create(),
    InspectCommand.Create(),
    RecordCommand.Create(),
    BenchCommand.Create(),
    HostCommand.Create(),
    RestoreCommand.Create(),
    LauncherCommand.Create(),
    DiagnoseCommand.Create(),
    Reply.JsonOption,
    SharedOptions.Verbose,
};

// An argument that starts with @ is taken as it is, and not as a file of further arguments.
var parsing = new ParserConfiguration { ResponseFileTokenReplacer = null };
var parsed = root.Parse(args.Length == 0 ? ["--help"] : args, parsing);

var exitCode = parsed.Errors.Count > 0 ? Refuse() : await InvokeAsync();
await Printer.Output.DrainAsync();
await Printer.Errors.DrainAsync();

// Returning would wait for a thread that has failed, and is held so that it does not abort the process.
if (Faults.OnAnyThread.IsCompleted)
    Environment.Exit(exitCode);
return exitCode;

int Refuse()
{
    var help = parsed.CommandResult.Command == root ? "--help" : $"{parsed.CommandResult.Command.Name} --help";
    var problem = $"{parsed.Errors[^1].Message} See `vdi-harness {help}`.";
    var reply = Reply.Failure(ExitCodes.BadInput, [problem]);
    foreach (var line in reply.Render(args.Contains("--json")))
        Printer.Output.WriteLine(line);
    Reply.Progress(problem);
    return reply.ExitCode;
}

Task<int> InvokeAsync()
{
    Logs.Begin(parsed.CommandResult.Command.Name, parsed.GetValue(SharedOptions.Verbose) ? Reply.Progress : null);
    // Ctrl+C is ours to handle, since sessions must be logged off first.
    return parsed.InvokeAsync(new InvocationConfiguration { ProcessTerminationTimeout = null });
}
