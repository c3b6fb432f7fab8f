using System.Diagnostics;
using Harness.Agent.Machine;
using Harness.Protocol.Messages;

namespace Harness.Tests.Agent;

/// <summary>A real shell under the agent's name makes the user who runs the tests a test user.</summary>
public sealed class LinuxProcessesTests : IDisposable
{
    private const string Count = "for ((i = 0; i < 100000; i++)); do :; done";

    private readonly Scratch _scratch = new();
    private Process? _shell;

    public void Dispose()
    {
        _shell?.Kill(entireProcessTree: true);
        _shell?.Dispose();
        _scratch.Dispose();
    }

    [Theory]
    [InlineData("vdi-harness-agent")]
    [InlineData("vdi-harness-agentw")]
    public void An_agent_is_known_by_its_cut_name_and_its_memory_is_read(string program)
    {
        StartShell(program);
        var before = Assert.Single(ShellAndChildren());

        Run("printf -v held '%*s' $((32 * 1024 * 1024)) ''");
        var after = Assert.Single(ShellAndChildren());

        Assert.Equal("vdi-harness-agent", after.Name);
        Assert.Equal(Environment.UserName, after.User);
        Assert.Equal(before.Key, after.Key);
        // The shell may keep a copy or two.
        Assert.InRange((after.MemoryBytes - before.MemoryBytes)!.Value / 1024 / 1024, 31, 130);
    }

    [Fact]
    public void The_monitors_own_user_is_no_test_user()
    {
        StartShell("vdi-harness-agent");

        var processes = LinuxProcesses.OfTestUsers(monitorUser: Environment.UserName);

        Assert.DoesNotContain(processes, process => process.User == Environment.UserName);
    }

    [Fact]
    public void The_cpu_time_of_a_child_that_came_and_went_is_what_the_shell_says()
    {
        StartShell("vdi-harness-agent");
        var before = new ProcessList(0, ShellAndChildren());

        var seconds = Run($"TIMEFORMAT='%U %S'; {{ time ({Count}); }} 2>&1").Split(' ').Sum(double.Parse);
        var counters = UsageSums.Between(before, new ProcessList(1000, ShellAndChildren()), MemoryKind.Pss);

        var measured = counters.Single(counter => counter.Name == Metrics.UserCpu).Value;
        // Each of four totals is kept in whole ticks, and a tick is 1% of this interval.
        Assert.Equal(100 * seconds, measured, tolerance: 4.5);
        Assert.Contains(counters, each => each is { Name: Metrics.ApplicationCpu, Detail: "other", Value: > 0 });
    }

    [Fact]
    public void A_name_with_brackets_and_spaces_does_not_shift_the_other_fields()
    {
        StartShell("vdi-harness-agent");
        File.CreateSymbolicLink(_scratch["a) (b c"], "/bin/bash");

        Run($"read -r _ < <(exec '{_scratch["a) (b c"]}' -c 'echo; sleep 600; :')");

        var child = Assert.Single(ShellAndChildren(), process => process.ParentId == _shell!.Id);
        Assert.Equal("a) (b c", child.Name);
    }

    private void StartShell(string program)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "This test needs Linux.");
        File.CreateSymbolicLink(_scratch[program], "/bin/bash");
        var start = new ProcessStartInfo(_scratch[program])
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
        };
        _shell = Process.Start(start);
        Run(":");
    }

    /// <summary>Returns what the command wrote, once it has ended.</summary>
    private string Run(string command)
    {
        _shell!.StandardInput.WriteLine($"{command}; echo done");
        var output = "";
        while (_shell.StandardOutput.ReadLine() is { } line and not "done")
            output += line;
        return output;
    }

    private List<UserProcess> ShellAndChildren() =>
        [
            .. LinuxProcesses
                .OfTestUsers(monitorUser: "someone else")
                .Where(process => process.Id == _shell!.Id || process.ParentId == _shell.Id),
        ];
}
