using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Control.Explaining;
using Harness.Control.Ingest;
using Harness.Protocol.Messages;
using Harness.Tests.Analysis;

namespace Harness.Tests.Control;

/// <summary>Each logon was launched three minutes before its host answered, into a run in which others have worked.</summary>
public sealed class CauseTests
{
    private static readonly DateTimeOffset Now = new(2031, 5, 1, 12, 0, 0, TimeSpan.Zero);
    private static readonly Cause Timeout = new(SessionEnd.TimedOut, "no agent checked in");
    private static readonly HostSession Open = new("active", Now.AddMinutes(-2), HasAgent: false);

    [Theory]
    [InlineData(AgentLogKind.WrongCertificate, "refused the controller's certificate")]
    [InlineData(AgentLogKind.WrongKey, "has a key that is not")]
    [InlineData(AgentLogKind.BadSettings, "could not read its settings")]
    [InlineData(AgentLogKind.Unreachable, "could not connect")]
    [InlineData(AgentLogKind.BadReply, "could not use")]
    [InlineData(AgentLogKind.NotExpected, "was turned away")]
    [InlineData(AgentLogKind.Crashed, "crashed with")]
    public void An_agent_s_own_fault_is_not_capacity_even_on_a_busy_host(AgentLogKind kind, string expected)
    {
        var cause = Explain(Host(Open, Log(kind)) with { CpuPercent = 100 });

        Assert.Equal((SessionEnd.Blocked, "rdsh01"), (cause.End, cause.OrphanOn));
        Assert.Contains(expected, cause.Text);
        Assert.Equal(cause with { OrphanOn = null }, Cause.Parse(cause.End, cause.Detail));
    }

    [Fact]
    public void Whatever_a_slow_host_can_cause_stays_a_timeout_and_its_session_is_left_alone()
    {
        MonitoredHost[] slow =
        [
            Host(null),
            Host(Open),
            Host(Open, task: new(LogonTaskState.NotFired)),
            Host(Open, task: new(LogonTaskState.Missing)),
            Host(Open, task: new(LogonTaskState.Failed, Now, 1455)) with
            {
                MemoryPercent = 99,
            },
            Host(Open, task: new(LogonTaskState.Failed, Now.AddMinutes(-20), 2)),
            Host(Open with { ShellStarted = Now.AddSeconds(-5) }),
            Host(Open with { ShellStarted = Now.AddSeconds(-90) }) with
            {
                CpuPercent = 97,
            },
            Host(Open with { HasAgent = true }),
            Host(Open with { HasAgent = true }, Log(AgentLogKind.NoAnswer)),
            Host(Open, Log(AgentLogKind.NoAnswer)),
            Host(Open, Log(AgentLogKind.Note)),
            Host(Open, Log(AgentLogKind.OutOfMemory)),
            Host(Open, Log(AgentLogKind.Crashed)) with
            {
                MemoryPercent = 98,
            },
            Host(Open, Log(AgentLogKind.WrongKey, minutesAgo: 10)),
            Host(Open) with
            {
                HasLegalNotice = true,
            },
            Host(Open) with
            {
                Reply = null,
            },
        ];

        Assert.All(slow.Select(host => Explain(host)), cause =>
        {
            Assert.Equal((SessionEnd.TimedOut, null), (cause.End, cause.OrphanOn));
            Assert.StartsWith("no agent checked in, and ", cause.Text);
            Assert.NotNull(cause.Remedy);
        });
    }

    [Fact]
    public void An_idle_desktop_of_a_pool_that_is_slow_to_log_on_is_not_taken_for_one_without_an_agent() =>
        Assert.Equal(
            SessionEnd.TimedOut,
            Explain(Host(Open, task: new(LogonTaskState.NotFired)), working: "vdi02").End
        );

    [Theory]
    [InlineData(LogonTaskState.NotFired, "did not fire")]
    [InlineData(LogonTaskState.Missing, "has no logon task")]
    [InlineData(LogonTaskState.Failed, "with error 0x80070002")]
    public void A_desktop_that_has_stood_for_a_minute_without_an_agent_is_a_fault_of_set_up(
        LogonTaskState state,
        string expected
    )
    {
        var cause = Explain(
            Host(Open with { ShellStarted = Now.AddSeconds(-90) }, task: new(state, Error: 0x80070002))
        );

        Assert.Equal(SessionEnd.Blocked, cause.End);
        Assert.Contains(expected, cause.Text);
    }

    [Fact]
    public void A_session_from_before_the_launch_is_a_leftover_which_only_the_flag_logs_off()
    {
        var cause = Explain(Host(Open with { LoggedOn = Now.AddHours(-5) }));

        Assert.Equal((SessionEnd.Blocked, null), (cause.End, cause.OrphanOn));
        Assert.Contains("from 5 h ago", cause.Text);
    }

    [Fact]
    public void A_legal_notice_and_a_password_prompt_are_named_where_no_logon_has_worked()
    {
        var notice = Explain(Host(null) with { HasLegalNotice = true }, working: null);
        var prompt = Explain(Host(null) with { AsksForPassword = true }, working: null);

        Assert.Equal(
            new Cause(
                SessionEnd.Blocked,
                "rdsh01 shows a legal notice that waits for a click at each logon",
                CauseRemedies.LegalNotice
            ),
            notice
        );
        Assert.Equal(
            new Cause(
                SessionEnd.Blocked,
                "rdsh01 asks for the password again at each logon",
                CauseRemedies.PasswordPrompt
            ),
            prompt
        );
    }

    [Theory]
    [InlineData(null, null, "no monitor reports either, which suggests that the controller's port is closed")]
    [InlineData("10.0.0.5", null, "10.0.0.5 sent a key that is not")]
    [InlineData(null, "10.0.0.5", "10.0.0.5 connected and hung up")]
    public void Without_a_monitor_it_says_what_that_suggests(string? wrongKey, string? hangUp, string expected) =>
        Assert.Contains(
            expected,
            LogonCauses.Explain(Timeout, new(0, []) { WrongKeyFrom = wrongKey, HangUpFrom = hangUp }).Text
        );

    [Theory]
    [InlineData(AgentLogKind.Crashed, false, SessionEnd.AgentFailed, "crashed with")]
    [InlineData(AgentLogKind.Unreachable, false, SessionEnd.AgentFailed, "could not connect")]
    [InlineData(AgentLogKind.Unreachable, true, SessionEnd.Lost, "is still running")]
    [InlineData(AgentLogKind.OutOfMemory, false, SessionEnd.Lost, "ran out of memory")]
    [InlineData(AgentLogKind.NoAnswer, false, SessionEnd.Lost, "got no answer")]
    [InlineData(AgentLogKind.CheckedIn, false, SessionEnd.Lost, "as when it is killed")]
    public void A_lost_session_stays_the_host_s_unless_its_agent_s_log_shows_otherwise(
        AgentLogKind kind,
        bool isRunning,
        SessionEnd end,
        string expected
    )
    {
        var evidence = new Evidence(0, [Host(Open with { HasAgent = isRunning }, Log(kind))]);

        var cause = LossCauses.Explain(new(SessionEnd.Lost, "it ended"), evidence, SessionEnd.AgentFailed);

        Assert.Equal(end, cause.End);
        Assert.Contains(expected, cause.Text);
    }

    [Theory]
    [InlineData(SessionEnd.Lost, true, "stuck-sessions")]
    [InlineData(SessionEnd.AgentFailed, false, "agent-failed")]
    public void Agents_that_crash_set_no_capacity(SessionEnd end, bool isReached, string finding)
    {
        var run = Synthetic
            .Ramp(knee: 1000)
            .With(number => number <= 15, session => session.FrozenAt(300_000) with { End = end, EndedMs = 300_000 });

        var result = RunAnalysis.Analyze(run);

        Assert.Equal(isReached, result.Capacity.Reached);
        Assert.Contains(result.Findings, each => each.Id == finding);
    }

    [Theory]
    [InlineData(SessionEnd.TimedOut, true, "logons-overloaded")]
    [InlineData(SessionEnd.Blocked, false, "logons-blocked")]
    public void Blocked_logons_set_no_capacity_even_after_logons_have_slowed(
        SessionEnd end,
        bool isReached,
        string finding
    )
    {
        var run = Synthetic
            .Ramp(knee: 1000)
            .With(number => number is > 40 and <= 46, session => session with { ReadyMs = session.ReadyMs + 5000 })
            .With(number => number > 46, session => session.Failed(end));

        var result = RunAnalysis.Analyze(run);

        Assert.Equal((isReached, 4), (result.Capacity.Reached, result.Sessions.Failed));
        Assert.Contains(result.Findings, each => each.Id == finding);
    }

    private static Cause Explain(MonitoredHost host, string? working = "rdsh01") =>
        LogonCauses.Explain(Timeout, new Evidence(0, [host]) { WorkingHosts = working is null ? [] : [working] });

    private static MonitoredHost Host(HostSession? session, string? log = null, LogonTask? task = null)
    {
        var report = new AccountReport("ann")
        {
            Session = session,
            Log = log,
            LogonTask = task,
        };
        return new("rdsh01", CanAnswer: true)
        {
            Reply = new(new HostAnswer("a", 1, Now, [report]), AtMs: 180_000),
            CpuPercent = 10,
        };
    }

    private static string Log(AgentLogKind last, int minutesAgo = 1)
    {
        var at = Now.AddMinutes(-minutesAgo);
        return $"{new AgentLogEntry(at, AgentLogKind.Started, "now")}\n{new AgentLogEntry(at, last, "It said: this.")}\n";
    }
}
