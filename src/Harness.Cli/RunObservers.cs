using System.Diagnostics;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Gating;
using Harness.Analysis.Live;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Cli.Terminal;
using Harness.Control.Experiments;
using Harness.Control.Live;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Logging;
using Harness.Protocol;
using Harness.Reporting;
using Harness.Reporting.Live;

namespace Harness.Cli;

/// <summary>
/// Whoever follows a <c>run</c> command: the terminal, the live page, a pipeline and the finished hook. Each hears of
/// the end, however it came.
/// </summary>
internal sealed class RunObservers(Plan plan, string folder, Action<CheckList> writeChecks) : IAsyncDisposable
{
    /// <summary>Some file systems round a file's time down by up to this.</summary>
    private static readonly TimeSpan FileTimeResolution = TimeSpan.FromSeconds(2);

    private readonly LiveBoard _board = new(plan.Name, TimeProvider.System);
    private readonly FinishedHook _hook = new(plan);
    private readonly DateTime _began = DateTime.UtcNow;
    private LiveServer? _server;

    public async Task<Reply> FollowAsync(Interruption interruption, Func<RunContext, Task<Reply>> run)
    {
        if (_hook.Warning is { } warning)
            Reply.Progress(warning);

        Reply reply;
        try
        {
            await StartServerAsync();
            reply = await run(ContextFor(interruption));
        }
        catch (Exception error)
        {
            var wasStopped = error is OperationCanceledException && interruption.Stop.IsCancellationRequested;
            var why = wasStopped ? "Interrupted." : Secrets.Hide(error.Message);
            var exitCode = wasStopped ? ExitCodes.Interrupted : ExitCodeOf(error);
            foreach (var problem in await EndAsync(CheckList.OfFailure(plan.Name, why), exitCode))
                Reply.Progress(problem);
            throw;
        }

        var problems = await EndAsync(ChecksOf(reply), reply.ExitCode);
        return reply with { Warnings = reply.Warnings.Concat(problems) };
    }

    public ValueTask DisposeAsync() => _server?.DisposeAsync() ?? ValueTask.CompletedTask;

    private static int ExitCodeOf(Exception error) =>
        error switch
        {
            BadInputException => ExitCodes.BadInput,
            RunFailedException or IOException => ExitCodes.RunFailed,
            _ => ExitCodes.Unexpected,
        };

    private static EndOutcome OutcomeOf(int exitCode) =>
        exitCode switch
        {
            ExitCodes.Done => EndOutcome.Finished,
            ExitCodes.GateFailed => EndOutcome.GateFailed,
            ExitCodes.Interrupted => EndOutcome.Stopped,
            _ => EndOutcome.Invalid,
        };

    /// <summary>
    /// An end such as Ctrl+C or a failed restore has no check of its own, and must not read as a pass.
    /// </summary>
    private CheckList ChecksOf(Reply reply)
    {
        var list = reply.Data switch
        {
            RunResult result => CheckList.Of(result),
            Comparison comparison => CheckList.Of(comparison, judged: [], withGates: true),
            _ => throw new UnreachableException($"A run does not end with a {reply.Data.GetType().Name}."),
        };
        var failed = list.Checks.Where(check => check.Result == CheckResult.Failed).ToList();
        if (reply.ExitCode == ExitCodes.Done || (failed.Count > 0 && reply.Data is RunResult))
            return list;

        var checks = list.Checks;
        var why = failed.Count > 0 ? failed[0].Message : WhyIncomplete(reply);
        if (failed.Count == 0)
            checks = [new Check(plan.Name, "completed", CheckResult.Failed, why), .. checks];
        return list with { Answer = $"{why.TrimEnd('.')}. {list.Answer}", Checks = checks };
    }

    private static string WhyIncomplete(Reply reply)
    {
        if (reply.ExitCode == ExitCodes.Interrupted)
            return "It was stopped before its end";

        var firstError = reply.Warnings.FirstOrDefault(line => line.StartsWith("error", StringComparison.Ordinal));
        return Secrets.Hide(firstError ?? "Not every run was completed");
    }

    private async Task StartServerAsync()
    {
        string Snapshot(RunStatus? status) =>
            Report.Live(plan.Name, status is null ? null : RunAnalysis.Analyze(status.ReadWhole()));
        var routes = new LiveRoutes(_board, new LiveFormats(LiveText.Page(), LiveText.Status, LiveText.Metrics));
        _server = await LiveServer.StartAsync(plan.Scenario, Snapshot, routes);
        if (_server is not null)
            Reply.Progress($"Live page: {_server.Url}");
    }

    private RunContext ContextFor(Interruption interruption)
    {
        void Say(string line)
        {
            _board.Tell(line);
            Reply.Progress(line);
        }

        static void WriteReport(RunResult result, string into) => RunReports.Write(result, into);

        return new RunContext(TimeProvider.System, interruption, Say, WatchAsync, WriteReport)
        {
            ShowExperiment = _board.Show,
            ShowWait = _board.Tell,
        };
    }

    private async Task<Run> WatchAsync(Func<Action<RunStatus>, Task<Run>> run)
    {
        void Show(RunStatus status)
        {
            _board.Show(status.Now!);
            _server?.Show(status);
        }

        _board.Tell("Preparing the launchers and the agents' endpoint");
        try
        {
            return await ProgressView.WhileAsync(_server?.Url, terminal => run(terminal + Show));
        }
        finally
        {
            _board.EndRun();
            _server?.EndRun();
        }
    }

    /// <returns>What went wrong while the end was passed on.</returns>
    private async Task<List<string>> EndAsync(CheckList checks, int exitCode)
    {
        var report = new FileInfo(Path.Combine(folder, Report.FileName));
        var isOfThisCommand = report.Exists && report.LastWriteTimeUtc >= _began - FileTimeResolution;
        var needsMark = checks.Simulated && !checks.Answer.Contains("Simulated");
        var result = needsMark ? $"Simulated: {checks.Answer}" : checks.Answer;
        var ending = new Ending(OutcomeOf(exitCode), result, isOfThisCommand ? report.FullName : null, exitCode);
        _board.End(ending);

        var problems = new List<string>();
        try
        {
            writeChecks(checks);
        }
        catch (Exception error) when (error is IOException or BadInputException)
        {
            problems.Add(error.Message);
        }

        if (await _hook.RunAsync(ending, Reply.Progress) is { } problem)
            problems.Add(problem);
        return problems;
    }
}
