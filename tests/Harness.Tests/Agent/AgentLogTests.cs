using System.Diagnostics;
using Harness.Agent.Logging;
using Harness.Agent.Sessions;
using Harness.Protocol.Messages;
using Microsoft.Extensions.Time.Testing;

namespace Harness.Tests.Agent;

public sealed class AgentLogTests : IDisposable
{
    private readonly Scratch _scratch = new();
    private readonly FakeTimeProvider _time = new();
    private readonly AgentLog _log;

    public AgentLogTests()
    {
        _log = new AgentLog(_time);
        _log.Open(LogFile);
    }

    private string LogFile => _scratch["agent.log"];

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void A_crash_comes_back_once_with_its_trace_and_without_the_key()
    {
        _log.Secret = "s3cret";
        var fault = Assert.Throws<FormatException>(() => int.Parse("s3cret"));

        _log.Crash(fault);
        _log.Crash(new IOException("wrapped", fault));

        var entry = Assert.Single(AgentLogEntry.Parse(Read(LogFile)!));
        Assert.Equal((_time.GetUtcNow(), AgentLogKind.Crashed), (entry.At, entry.Kind));
        Assert.StartsWith("FormatException: The input string '***'", entry.FirstLine);
        Assert.Contains("   at ", entry.Text);
        Assert.DoesNotContain("s3cret", File.ReadAllText(LogFile));
    }

    [Fact]
    public void It_stays_small_and_keeps_its_latest_entries()
    {
        for (var i = 0; i < 300; i++)
        {
            _log.Write(AgentLogKind.Note, $"{i} {new string('€', i * 20)}");
            Assert.InRange(new FileInfo(LogFile).Length, 1, AgentLog.MostBytes);
        }

        Assert.StartsWith("299 ", AgentLogEntry.Parse(Read(LogFile)!)[^1].Text);
    }

    [Fact]
    public void A_log_that_cannot_be_written_is_no_fault()
    {
        _log.Open(_scratch["missing/agent.log"]);

        Assert.Null(Record.Exception(() => _log.Write(AgentLogKind.Started, "now")));
    }

    [Fact]
    public void What_a_user_puts_into_it_stays_plain_text()
    {
        var entries = AgentLogEntry.Parse(
            "cut off\n\tmore\n2026-01-01T00:00:00.000Z 7 red\u001b[31m\r\n9999 Crashed x\n"
        );

        Assert.Equal((AgentLogKind.Note, "red[31m"), (Assert.Single(entries).Kind, entries[0].Text));
    }

    [Fact]
    public void The_monitor_reads_only_the_end_of_a_huge_file()
    {
        using (var huge = File.Create(LogFile))
            huge.SetLength(1L << 32);

        Assert.Equal(AgentLogEntry.TailBytes, Read(LogFile)!.Length);
    }

    [Theory]
    [InlineData("ln -s other agent.log")]
    [InlineData("ln other agent.log")]
    [InlineData("mkfifo agent.log")]
    [InlineData("mkdir agent.log")]
    [InlineData("true")]
    public void The_monitor_reads_nothing_but_a_plain_file(string command)
    {
        _scratch.Write("other", "private");
        using var shell = Process.Start(
            new ProcessStartInfo("sh", ["-c", command]) { WorkingDirectory = _scratch.Root }
        )!;
        shell.WaitForExit();

        Assert.Equal(0, shell.ExitCode);
        Assert.Null(Read(LogFile));
    }

    [Fact]
    public void The_monitor_reads_no_file_of_another_owner()
    {
        _log.Write(AgentLogKind.Started, "now");

        Assert.NotNull(Read(LogFile));
        Assert.Null(UserLog.ReadOnLinux(LogFile, LinuxAccount.OwnUid + 1));
    }

    private static string? Read(string file) => UserLog.ReadOnLinux(file, LinuxAccount.OwnUid);
}
