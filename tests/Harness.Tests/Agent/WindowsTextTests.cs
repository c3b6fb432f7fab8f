using Harness.Agent.Machine;
using Harness.Monitoring.Events;
using Harness.Protocol.Messages;
using Harness.Protocol.Windows;

namespace Harness.Tests.Agent;

/// <summary>The logic behind the monitor's calls to Windows, on synthetic data.</summary>
public sealed class WindowsTextTests
{
    private static readonly LogonLog Security = LogonLog.Of(LogSource.Security);

    [Fact]
    public void What_a_monitor_sends_reads_as_the_whole_event_and_has_no_command_line() =>
        Assert.All(new SyntheticLogon(1, 2, DateTimeOffset.UnixEpoch.AddYears(50)).Events(), xml =>
        {
            EventXml.TryRead(xml, out var whole);
            var sent = LogonEventText.ToSend(LogonLog.Of(whole!.Source), xml)!;

            Assert.True(EventXml.TryRead(sent, out var read) && read == whole);
            Assert.DoesNotContain("s3cret", sent);
        });

    [Fact]
    public void The_start_of_another_program_stays_on_the_host() =>
        Assert.Null(LogonEventText.ToSend(Security, @"<Data Name='NewProcessName'>C:\Windows\notexplorer.exe</Data>"));

    [Fact]
    public void Each_query_is_short_enough_for_Windows() =>
        Assert.All(LogonLog.All, log =>
            Assert.InRange(LogonEventText.Query(log).Count(letter => letter == '='), 3, 20)
        );

    [Fact]
    public void Processes_with_one_name_are_summed_and_an_exit_adds_nothing_to_the_others()
    {
        static ProcessTimes At(double ms, params (int Id, string Name, double CpuMs)[] all) =>
            new(
                ms,
                all.ToDictionary(
                    each => (each.Id, DateTime.UnixEpoch),
                    each => (each.Name, each.CpuMs, each.CpuMs / 10)
                )
            );

        var sent = At(10_000, (2, "excel", 92_000), (3, "excel", 3000), (4, "quiet", 7))
            .Since(At(0, (1, "excel", 5), (2, "excel", 90_000), (4, "quiet", 7)));

        Assert.Equal(
            [(Metrics.ProcessCpu, "excel", 50), (Metrics.ProcessPrivileged, "excel", 5.0)],
            sent.Select(each => (each.Name!, each.Detail!, each.Value))
        );
        Assert.Contains(Environment.ProcessId, ProcessTimes.Take(0).ByProcess.Keys.Select(process => process.Id));
    }

    [Fact]
    public void Only_Intel_s_processors_need_a_defence_against_MDS() =>
        Assert.Contains(("MDS", "not needed"), MitigationFlags.Decode(0x4000002u, 0x2020u, null, null, isIntel: false));

    [Theory]
    [InlineData(0x6004011u, 0x2B7Du, 72, "on, retpoline|on|on|on|on|Spectre v2 on, Meltdown on (override 72, mask 3)")]
    [InlineData(
        0x4000002u,
        0x2030u,
        3,
        "off, by policy|off|off|off|off|Spectre v2 off, Meltdown off (override 3, mask 3)"
    )]
    [InlineData(0x5010001u, 0x2020u, null, "on, enhanced IBRS|not needed|off|not needed|not needed|Windows' default")]
    public void Mitigation_words_are_decoded(uint control, uint shadow, int? overrides, string expected) =>
        Assert.Equal(
            expected,
            string.Join('|', MitigationFlags.Decode(control, shadow, overrides, 3).Select(each => each.Text))
        );
}
