using System.Xml.Linq;
using Harness.Agent.Logging;
using Harness.Agent.Sessions;
using Harness.Protocol.Messages;

namespace Harness.Tests.Agent;

public sealed class HostSessionTests
{
    private const string Domain = "S-1-5-21-1-2-3";
    private const string TestGroup = $"{Domain}-2000";

    [Theory]
    [InlineData(0, "users", "system account")]
    [InlineData(999, "users", "system account")]
    [InlineData(65534, "users", "system account")]
    [InlineData(1500, "users", "the monitor itself")]
    [InlineData(1001, "sudo", "administrator")]
    [InlineData(1001, "wheel", "administrator")]
    [InlineData(1001, "users", null)]
    public void On_Linux_only_a_plain_user_may_be_logged_off(uint uid, string group, string? refusal) =>
        AssertRefusal(refusal, LogOffGuard.OnLinux(uid, monitorUid: 1500, ["staff", group]));

    [Theory]
    [InlineData(@"LAB\ann", "S-1-5-18", TestGroup, "system account")]
    [InlineData(@"LAB\ann", $"{Domain}-500", TestGroup, "system account")]
    [InlineData(@"LAB\ann", "S-1-5-90-0-2000", TestGroup, "system account")]
    [InlineData(@"LAB\ann", $"{Domain}-1105", "S-1-5-32-544", "administrator")]
    [InlineData("ann", $"{Domain}-1105", "S-1-5-32-545", "no domain")]
    [InlineData("ann", $"{Domain}-1105", TestGroup, null)]
    [InlineData("ann@lab.example", $"{Domain}-1105", "S-1-5-32-545", null)]
    public void On_Windows_only_a_plain_user_may_be_logged_off(
        string name,
        string sid,
        string group,
        string? refusal
    ) => AssertRefusal(refusal, LogOffGuard.OnWindows(new(name), sid, [group], TestGroup));

    [Fact]
    public void A_user_of_the_same_name_in_another_domain_is_not_the_account()
    {
        var me = Environment.UserName;

        Assert.Equal(LinuxAccount.OwnUid, LinuxAccount.Find(new(me))!.Uid);
        Assert.Equal(LinuxAccount.OwnUid, LinuxAccount.Find(new($@"{Environment.MachineName}\{me}"))!.Uid);
        Assert.Null(LinuxAccount.Find(new($@"OTHER\{me}")));
        Assert.Null(LinuxAccount.Find(new($"{me}@other.example")));
        Assert.NotEmpty(LinuxAccount.Find(new(me))!.Groups());
    }

    [Fact]
    public void Only_a_question_to_log_off_does_so_and_only_for_the_named_accounts()
    {
        var host = new FakeHost();
        HostAnswer Ask(QuestionKind kind) =>
            HostQuestionHandler.Answer(
                new(1, kind, ["ann", "absent", "../x"]),
                () => host,
                new AgentLog(TimeProvider.System)
            );

        Assert.Equal(["ann"], Ask(QuestionKind.List).Reports.Select(report => report.Account));
        Assert.Equal(["log of ann", "log of absent"], Ask(QuestionKind.Inspect).Reports.Select(report => report.Log));
        Assert.Contains("does not know the question", Ask((QuestionKind)9).Failure);
        Assert.Empty(host.LoggedOff);
        Ask(QuestionKind.LogOff);
        Assert.Equal(["ann"], host.LoggedOff);
    }

    [Fact]
    public void The_logon_task_is_disabled_by_its_settings_and_not_by_a_trigger()
    {
        static XDocument Task(string settings) =>
            XDocument.Parse(
                $"""
                <Task xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
                  <Triggers><BootTrigger><Enabled>false</Enabled></BootTrigger></Triggers>
                  <Principals><Principal><GroupId>{TestGroup}</GroupId></Principal></Principals>
                  <Settings>{settings}</Settings>
                </Task>
                """
            );

        Assert.True(LogonTaskText.IsEnabled(Task("")));
        Assert.False(LogonTaskText.IsEnabled(Task("<Enabled>false</Enabled>")));
        Assert.Equal(TestGroup, LogonTaskText.Group(Task("")));
    }

    [Fact]
    public void The_Task_Scheduler_s_events_tell_what_the_task_did_for_one_user()
    {
        static LogonTask? Read(int id, params object[] fields) => LogonTaskText.FromEvent(id, fields, null, new("ann"));

        Assert.Equal(new(LogonTaskState.Fired), Read(100, "task", @"LAB\Ann", Guid.Empty));
        Assert.Equal(new(LogonTaskState.Failed, Error: 5), Read(101, "task", @"LAB\ann", 5u));
        Assert.Equal(new(LogonTaskState.Failed, Error: 2), Read(103, "task", Guid.Empty, @"LAB\ann", 2u));
        Assert.Null(Read(100, "task", @"LAB\joann", Guid.Empty));
    }

    private static void AssertRefusal(string? expected, string? refusal)
    {
        if (expected is null)
            Assert.Null(refusal);
        else
            Assert.Contains(expected, refusal);
    }

    private sealed class FakeHost : IHostSessions
    {
        public List<string> LoggedOff { get; } = [];

        public HostSession? Find(AccountName account) => account.User == "absent" ? null : new("active", null, false);

        public string? ReadLog(AccountName account) => $"log of {account.User}";

        public LogonTask? ReadLogonTask(AccountName account) => null;

        public string? LogOff(AccountName account)
        {
            LoggedOff.Add(account.Written);
            return null;
        }
    }
}
