using System.ComponentModel;
using System.Diagnostics;
using System.Security.Cryptography;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Workloads;
using Harness.Workloads.Desktops;
using Harness.Workloads.Steps;

namespace Harness.Tests.Workloads;

public sealed class StepTests : IJournal, IDisposable
{
    private readonly SessionFolder _folder = new("ann");
    private readonly List<AgentEvent> _events = [];
    private double _nowMs;

    /// <summary>Each look at the clock is 10 ms after the last.</summary>
    double IJournal.NowMs => _nowMs += 10;

    public void Dispose() => _folder.Dispose();

    void IJournal.Record(AgentEvent happened) => _events.Add(happened);

    void IJournal.SendSoon() { }

    [Fact]
    public void Files_are_really_written_and_copied()
    {
        Assert.Equal(
            Outcome.Ok,
            Run(
                new WriteFile
                {
                    File = "{user}.txt",
                    Size = 100_001,
                    Flush = true,
                }
            ).Outcome
        );
        Assert.Equal(Outcome.Ok, Run(new CopyFile { From = "ann.txt", To = "copy.txt" }).Outcome);
        Assert.Equal(100_001, new FileInfo(Path.Combine(_folder.Root, "copy.txt")).Length);
        Assert.Equal(Outcome.Failed, Run(new ReadFile { File = "missing.txt" }).Outcome);
    }

    [Fact]
    public void A_missing_program_is_named_with_the_system_s_reason()
    {
        var failure = Run(new RunProgram { Command = ["no-such-program"] });

        Assert.Equal(Outcome.Failed, failure.Outcome);
        Assert.StartsWith("the program 'no-such-program' could not be started on the session host: ", failure.Detail);
        Assert.DoesNotContain(_folder.Root, failure.Detail);
    }

    [Fact]
    public void The_data_of_this_probe_version_never_changes()
    {
        using var text = new MemoryStream();
        FixedText.WriteTo(text, 65_536, default);
        Assert.Equal(
            (1, "12EADE1965A1F15B"),
            (
                int.Parse(new ProbeRound(new(), ["true"], _folder, this, WindowSystems.Open).Version),
                Convert.ToHexString(SHA256.HashData(text.ToArray()))[..16]
            )
        );
    }

    [Theory]
    [InlineData("exit 0", null, Outcome.Ok)]
    [InlineData("exit 3", null, Outcome.Failed)]
    [InlineData("echo all set >&2; sleep 60", "set", Outcome.Ok)]
    [InlineData("echo other", "set", Outcome.Failed)]
    public void A_program_is_ready_when_it_says_so_or_exits_well(string script, string? ready, Outcome outcome) =>
        Assert.Equal(outcome, Run(new RunProgram { Command = ["sh", "-c", script], Ready = ready }).Outcome);

    [Fact]
    public void A_missing_program_fails_the_step() =>
        Assert.Equal(Outcome.Failed, Run(new RunProgram { Command = ["no-such-program"] }).Outcome);

    [Fact]
    public void A_kept_program_lives_until_the_step_comes_round_again()
    {
        IStep step = new RunStep(
            new RunProgram
            {
                Command = ["sh", "-c", "echo $$ > pid; echo up; exec sleep 60"],
                Ready = "up",
                Keep = true,
            },
            _folder
        );
        Process Start()
        {
            step.Run(default);
            step.Tidy();
            return Process.GetProcessById(int.Parse(File.ReadAllText(Path.Combine(_folder.Root, "pid"))));
        }
        using Process first = Start();
        using Process second = Start();
        Assert.True(first.WaitForExit(30_000));
        Assert.False(second.HasExited);
        ((IDisposable)step).Dispose();
        Assert.True(second.WaitForExit(30_000));
    }

    [Fact]
    public void Every_kind_of_step_obeys_its_time_limit() =>
        Assert.All(
            new StepAction[]
            {
                new Compute { Rounds = 10_000_000 },
                new Compress { Size = 1L << 40 },
                new WriteFile { File = "a", Size = 1L << 40 },
                new HoldMemory { Size = 1L << 40 },
                new RunProgram { Command = ["sleep", "600"] },
                new RunProgram { Command = ["sleep", "600"], Ready = "never" },
            },
            action => Assert.Equal(Outcome.TimedOut, Run(action, new CancellationToken(canceled: true)).Outcome)
        );

    [Fact]
    public void A_program_that_cannot_be_killed_times_its_step_out_and_nothing_more()
    {
        var kills = 0;
        void Refuse(Process process)
        {
            kills++;
            process.Kill();
            throw new AggregateException(new Win32Exception(5));
        }
        using var step = new RunStep(new RunProgram { Command = ["sleep", "600"] }, _folder) { Kill = Refuse };
        using var limit = new CancellationTokenSource(TimeSpan.FromMilliseconds(50));

        var result = this.Time(EventKind.Step, "step", step.Run, limit.Token);
        step.Tidy();

        Assert.Equal((Outcome.TimedOut, 1), (result.Outcome, kills));
    }

    [Fact]
    public void Memory_is_held_once_however_often_it_is_touched()
    {
        var step = new MemoryStep(new HoldMemory { Size = 5_000_001 });
        step.Run(default);
        step.Run(default);
        Assert.Equal(5_000_001, step.Held);
    }

    [Fact]
    public void The_response_is_the_weighted_sum_of_five_parts()
    {
        new ProbeRound(new Probe { Scale = 0.01 }, ["test", "-s"], _folder, this, WindowSystems.Open).Run(
            EventKind.Response
        );
        Assert.Equal(
            ["probe.app-start", "probe.file-open", "probe.compress-fast", "probe.compress-high", "probe.compute", null],
            _events.Select(happened => happened.Name)
        );
        Assert.Equal(10 * (0.04 + 1.5 + 3), _events[^1].Value, 1e-9);
    }

    [Fact]
    public void A_probe_that_times_out_is_recorded_with_its_limit()
    {
        new ProbeRound(
            new Probe { Timeout = TimeSpan.FromMilliseconds(100) },
            ["sh", "-c", "sleep 600"],
            _folder,
            this,
            WindowSystems.Open
        ).Run(EventKind.Response);
        Assert.Equal(
            (EventKind.Response, Outcome.TimedOut, 100),
            (_events[^1].Kind, _events[^1].Outcome, _events[^1].Value)
        );
    }

    private AgentEvent Run(StepAction action, CancellationToken limit = default)
    {
        var step = IStep.For(action, _folder);
        using (step as IDisposable)
            return this.Time(EventKind.Step, "step", step.Run, limit);
    }
}
