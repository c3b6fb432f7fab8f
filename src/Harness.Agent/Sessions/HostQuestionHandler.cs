using Harness.Agent.Logging;
using Harness.Protocol.Messages;

namespace Harness.Agent.Sessions;

/// <summary>
/// Answers the controller's questions about sessions, beside the monitor's loop so that no sample is late.
/// </summary>
internal sealed class HostQuestionHandler(Uplink uplink, AgentLog log)
{
    private readonly HashSet<int> _answered = [];
    private Task _working = Task.CompletedTask;

    public static HostAnswer Answer(HostQuestion question, Func<IHostSessions> readSessions, AgentLog log)
    {
        try
        {
            var host = readSessions();
            var accounts = question.Accounts.Select(name => new AccountName(name)).Where(account => account.IsValid);
            var reports = accounts
                .Select(account => Report(question.Kind, account, host, log))
                .OfType<AccountReport>()
                .ToList();
            return new HostAnswer("", question.Id, DateTimeOffset.UtcNow, reports);
        }
        catch (Exception error)
        {
            // The counters are worth more than this answer, so the monitor goes on.
            log.Write(AgentLogKind.Note, $"The sessions could not be read: {error}");
            return new HostAnswer("", question.Id, DateTimeOffset.UtcNow, []) { Failure = AgentLog.Summary(error) };
        }
    }

    /// <summary>A question that has to wait comes again with the next receipt.</summary>
    public void Follow(IReadOnlyList<HostQuestion> questions)
    {
        if (questions.Count > 0 && _working.IsCompleted)
            _working = Task.Run(() => AnswerAll(questions));
    }

    private static IHostSessions ReadOwnSessions() =>
        OperatingSystem.IsWindows() ? new WindowsSessions() : new LinuxSessions();

    private static AccountReport? Report(QuestionKind kind, AccountName account, IHostSessions host, AgentLog log)
    {
        var report = new AccountReport(account.Written) { Session = host.Find(account) };
        switch (kind)
        {
            case QuestionKind.Inspect:
                return report with { Log = host.ReadLog(account), LogonTask = host.ReadLogonTask(account) };
            case QuestionKind.List or QuestionKind.LogOff when report.Session is null:
                return null;
            case QuestionKind.List:
                return report;
            case QuestionKind.LogOff:
                var refusal = host.LogOff(account);
                log.Write(AgentLogKind.Note, $"Asked to log {account.Written} off: {refusal ?? "done"}");
                return report with { Refusal = refusal };
            default:
                throw new NotSupportedException($"This monitor does not know the question {kind}.");
        }
    }

    private void AnswerAll(IReadOnlyList<HostQuestion> questions)
    {
        try
        {
            // A receipt may cross an answer, and a logoff that was done twice could end the next logon.
            foreach (var question in questions.Where(question => !_answered.Contains(question.Id)))
            {
                uplink.Answer(Answer(question, ReadOwnSessions, log));
                _answered.Add(question.Id);
            }
        }
        catch (Exception error)
        {
            log.Write(AgentLogKind.Note, $"An answer did not reach the controller: {error.Message}");
        }
    }
}
