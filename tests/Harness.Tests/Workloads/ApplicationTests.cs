using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Workloads;
using Harness.Workloads.Desktops;

namespace Harness.Tests.Workloads;

public sealed class ApplicationTests : DesktopTest
{
    [Fact]
    public void A_start_is_timed_to_the_main_window_and_not_to_the_splash_screen()
    {
        Screen.OnStart = (program, process) =>
        {
            Screen.Show("Loading", process, WindowKind.Other);
            Journal.After(2000, () => Screen.Show(program, process));
        };

        Run("{ name: start, start: [word] }");

        Assert.InRange(Timer("start").Value, 2000, 1.03 * 2000);
    }

    [Fact]
    public void An_exception_of_any_kind_fails_its_step_and_the_workload_goes_on()
    {
        Screen.OnInput = _ => throw new FormatException("no such key");

        Run("start: [word], type: a", loops: 2);

        Assert.Equal(2, Failures.Count());
        Assert.All(Failures, failure =>
            Assert.StartsWith("an unexpected FormatException: no such key", failure.Detail)
        );
    }

    [Fact]
    public void A_step_that_the_desktop_does_not_know_fails()
    {
        using var folder = new SessionFolder("ann");
        using var desktop = new Desktop(Screen, new Workload(), folder, Journal, seed: 1);

        var result = Journal.Time(EventKind.Step, "step", cancel => desktop.Do(new Step(), cancel), default);

        Assert.Equal((Outcome.Failed, "this agent does not know that desktop step"), (result.Outcome, result.Detail));
    }

    [Fact]
    public void A_kept_application_is_started_and_timed_once_and_then_switched_to()
    {
        Run(
            "{ name: word-start, start: { command: [word], keep: true } }, type: a, start: [excel], type: b, switch: word, type: c",
            loops: 3
        );

        Assert.Empty(Failures);
        Assert.InRange(Timer("word-start").Value, 100, 110);
        Assert.Equal(1 + 3, Screen.Started.Count);
        Assert.Equal(
            Enumerable.Repeat("word: a,excel: b,word: c", 3),
            Screen.Received.Chunk(3).Select(loop => string.Join(',', loop))
        );
        Assert.DoesNotContain(Screen.Started, FakeWindowSystem.IsRunning);
    }

    [Fact]
    public void A_kept_application_that_has_gone_fails_one_loop_and_is_started_in_the_next()
    {
        Journal.After(500, () => Screen.Hide("word"));

        Run("{ name: word-start, start: { command: [word], keep: true } }, think: 1s, type: a", loops: 2);

        Assert.StartsWith("the window of word is gone", Assert.Single(Failures).Detail);
        Assert.Equal(2, Journal.Events.Count(happened => happened is { Kind: EventKind.Timer, Name: "word-start" }));
        Assert.Equal(["word: a"], Screen.Received);
    }

    [Fact]
    public void Starting_one_of_two_applications_in_one_process_again_leaves_the_other_running()
    {
        Screen.OnStart = (program, _) => Screen.Show(program, Screen.Started[0]);

        Run(
            "start: [writer], start: { command: [calc], process: sleep }, close: writer, start: { command: [writer], process: sleep }, switch: calc, type: a"
        );

        Assert.Empty(Failures);
        Assert.Equal(["calc: a"], Screen.Received);
        Assert.DoesNotContain(Screen.Started, FakeWindowSystem.IsRunning);
    }

    [Fact]
    public void An_application_that_asks_about_saving_is_not_killed_from_under_another()
    {
        Screen.OnStart = (program, _) => Screen.Show(program, Screen.Started[0]);
        Screen.OnClose = window => Screen.ShowDialog("Save?", window.Title);

        Run("start: [writer], start: { command: [calc], process: sleep }, close: calc");

        Assert.StartsWith(
            "calc asks a question as it closes, and cannot be ended without writer",
            Assert.Single(Failures).Detail
        );
    }

    [Fact]
    public void An_application_that_drops_a_request_to_close_while_it_saves_is_asked_again()
    {
        Screen.OnClose = _ => Screen.OnClose = null;

        Run("start: [calc], { name: shut, close: calc }");

        Assert.Empty(Failures);
        Assert.InRange(Timer("shut").Value, 2000, 2300);
    }

    [Fact]
    public void Requests_to_close_do_not_pile_up_behind_an_application_that_hangs()
    {
        var requests = 0;
        Screen.OnClose = _ =>
        {
            requests++;
            Screen.IsHung = true;
        };
        Journal.After(10_000, () => Screen.Hide("calc"));

        Run("start: [calc], close: calc");

        Assert.Empty(Failures);
        Assert.Equal(1, requests);
    }

    [Fact]
    public void A_window_that_gets_the_number_and_title_of_a_dying_one_counts_as_new()
    {
        var dying = Screen.Show("calc", process: int.MaxValue);
        Screen.OnStart = (_, process) => Screen.Replace(dying, dying with { ProcessId = process });

        Run("start: [calc], type: a");

        Assert.Empty(Failures);
        Assert.Equal(["calc: a"], Screen.Received);
    }

    [Fact]
    public void Typing_into_an_application_that_hangs_times_out_and_says_so()
    {
        Journal.After(500, () => Screen.IsHung = true);

        Run("start: [word], think: 1s, { name: write, timeout: 300ms, type: a }");

        Assert.Equal(Outcome.TimedOut, Timer("write").Outcome);
        Assert.Contains("for word to take input. word does not respond.", Timer("write").Detail);
        Assert.Empty(Screen.Received);
    }

    [Fact]
    public void Keys_do_not_overtake_a_click_that_is_held_back()
    {
        Journal.After(500, () => Screen.IsClickPending = true);
        Journal.After(3000, () => Screen.IsClickPending = false);
        var wasPending = new List<bool>();
        Screen.OnInput = _ => wasPending.Add(Screen.IsClickPending);

        Run("start: [word], think: 1s, type: a");

        Assert.Empty(Failures);
        Assert.Equal([false], wasPending);
    }

    [Fact]
    public void A_click_that_never_arrives_times_out_the_next_input_and_says_so()
    {
        Journal.After(500, () => Screen.IsClickPending = true);

        Run("start: [word], think: 1s, { name: write, timeout: 300ms, type: a }");

        Assert.Equal(Outcome.TimedOut, Timer("write").Outcome);
        Assert.Contains("for word to take input. A mouse button is still down", Timer("write").Detail);
        Assert.Empty(Screen.Received);
    }

    [Fact]
    public void A_wait_in_vain_says_what_was_in_front()
    {
        Journal.After(500, () => Screen.Show("Server Manager", Stranger));

        Run("start: [word], assert: Orders");

        Assert.Equal(
            "Waited 10 s for window 'Orders'. In front was \"Server Manager\" (see failure-1.png)",
            Assert.Single(Failures).Detail
        );
    }

    [Theory]
    [InlineData("click", "Left down at 300,300|Left up at 300,300")]
    [InlineData("{ do: right-click, at: { x: 0, y: 1 } }", "Right down at 100,400|Right up at 100,400")]
    [InlineData("double-click", "Left down at 300,300|Left up at 300,300|Left down at 300,300|Left up at 300,300")]
    [InlineData("{ do: drag, at: { x: 0.25, y: 0 }, to: { x: 1, y: 0.5 } }", "Left down at 200,200|Left up at 500,300")]
    [InlineData("{ do: wheel, notches: -2 }", "wheel up|wheel up")]
    [InlineData("wheel", "wheel down|wheel down|wheel down")]
    public void The_mouse_works_in_the_window_in_use(string mouse, string expected)
    {
        Journal.After(500, () => Screen.Show("Teams", Stranger));

        Run($"start: [word], think: 1s, mouse: {mouse}");

        Assert.Equal(expected.Split('|').Select(input => $"word: {input}"), Screen.Received);
    }

    [Fact]
    public void A_move_presses_no_button()
    {
        Run("start: [word], mouse: { do: move, at: { x: 1, y: 1 } }");

        Assert.Equal(new(500, 400), Screen.Pointer);
        Assert.Empty(Screen.Received);
    }

    [Fact]
    public void Only_the_rest_of_its_own_step_follows_the_Windows_key_into_the_shell()
    {
        When("win", 9000, () => Screen.Show("Start", Stranger));

        Run("start: [word], keys: win down, keys: enter");

        Assert.Equal(["word: win", "Start: down", "word: enter"], Screen.Received);
    }

    [Theory]
    [InlineData("&Save\tCtrl+S", "save", true)]
    [InlineData("Save\tCtrl+S", "Save", true)]
    [InlineData("Open...\tCtrl+O", "Open", true)]
    [InlineData("Cells…", "Cells...", true)]
    [InlineData("Save As...", "Save", false)]
    public void A_caption_is_compared_without_its_shortcut_and_marks(string caption, string name, bool isSame) =>
        Assert.Equal(isSame, Captions.AreSame(caption, name));
}
