using System.CommandLine;
using Harness.Cli;
using Harness.Cli.Commands;
using Harness.Cli.Options;
using Harness.Launching.Rdp;
using Harness.Logging;
using Harness.Protocol;

if (args is [RdpWorker.Command])
    return RdpWorker.Run();

var root = new RootCommand("Finds how many users an RDSH or Citrix host carries.")
{
    InitCommand.Create(),
    CheckCommand.Create(),
    WarmUpCommand.Create(),
    RunCommand.Create(),
    AnalyzeCommand.Create(),
    CompareCommand.Create(),
    SizeCommand.Create(),
    ReportCommand.Create(),
    ImportCommand.Create(),
    ExportCommand.Create(),
    TryCommand.Create(),
    BenchCommand.Create(),
    HostCommand.Create(),
    LauncherCommand.Create(),
    Reply.JsonOption,
    SharedOptions.Verbose,
};

var parsed = root.Parse(
    args.Length == 0 ? ["--help"] : args,
    new ParserConfiguration { ResponseFileTokenReplacer = null }
);
if (parsed.Errors.Count > 0)
{
    var help = parsed.CommandResult.Command == root ? "--help" : $"{parsed.CommandResult.Command.Name} --help";
    return Reply
        .Failure(ExitCodes.BadInput, [$"{parsed.Errors[^1].Message} See `vdi-harness {help}`."])
        .Show(args.Contains("--json"));
}

Logs.Begin(parsed.CommandResult.Command.Name, parsed.GetValue(SharedOptions.Verbose) ? Reply.Progress : null);

// Ctrl+C is ours to handle, since sessions must be logged off first.
return await parsed.InvokeAsync(new InvocationConfiguration { ProcessTerminationTimeout = null });
