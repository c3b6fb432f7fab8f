using Harness.Control.Ingest;
using Harness.Protocol.Messages;

namespace Harness.Tests.Control;

/// <summary>A session host's monitor, whose clock is three hours wrong.</summary>
internal sealed class FakeMonitor
{
    private readonly IAgentHandler _handler;
    private readonly TimeProvider _time;
    private readonly string _name;
    private long _next;

    public FakeMonitor(IAgentHandler handler, TimeProvider time, string name = "rdsh01", bool isOld = false)
    {
        _handler = handler;
        _time = time;
        _name = name;
        handler.CheckIn(
            new CheckIn(name, AgentRole.Monitor, "SYSTEM", name, 0, Now)
            {
                Features = isOld ? null : [AgentFeatures.Questions],
            }
        );
    }

    public DateTimeOffset Now => _time.GetUtcNow().AddHours(3);

    public List<AccountReport> Reports { get; } = [];

    public List<HostQuestion> Asked { get; } = [];

    public bool Answers { get; set; } = true;

    public bool LogoffHangs { get; set; }

    public void Send(params AgentEvent[] events)
    {
        var receipt = _handler.Receive(new EventBatch(_name, 0, _next, events))!;
        _next = receipt.Next;
        foreach (var question in receipt.Questions ?? [])
        {
            Asked.Add(question);
            if (Answers)
                Answer(question);
        }
    }

    private void Answer(HostQuestion question)
    {
        var reports = Reports.FindAll(report => question.Accounts.Contains(report.Account));
        if (question.Kind == QuestionKind.LogOff && !LogoffHangs)
            Reports.RemoveAll(report => reports.Contains(report) && report.Refusal is null);
        _handler.Monitors!.Receive(new HostAnswer(_name, question.Id, Now, reports));
    }
}
