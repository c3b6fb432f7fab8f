using CsCheck;
using Harness.Protocol.Messages;
using Harness.Workloads.Desktops;

namespace Harness.Tests.Workloads;

public sealed class DialogTests : DesktopTest
{
    [Theory]
    [InlineData("keys: pagedown, think: 2s", 1000)]
    [InlineData("type: \"\\n\", think: 2s", 1000)]
    [InlineData("keys: ctrl+b, think: 20s", 8000)]
    [InlineData("{ keys: ctrl+b, until: word }, think: 2s", 1000)]
    public void A_dialog_that_comes_by_itself_fails_the_next_input_by_its_name_and_gets_no_key(string before, int atMs)
    {
        Journal.After(atMs, () => Screen.ShowDialog("Sign in to set up Office", windowClass: "NUIDialog"));

        Run($"start: [word], {before}, {{ name: write, type: ab }}");

        Assert.Equal(Outcome.Failed, Timer("write").Outcome);
        Assert.Equal(
            "word shows the dialog \"Sign in to set up Office\", which the workload does not expect. Turn it off, or list it under dismiss (see failure-1.png)",
            Timer("write").Detail
        );
        Assert.All(Screen.Received, input => Assert.StartsWith("word: ", input));
    }

    [Theory]
    [InlineData("keys: ctrl+o, think: 20s")]
    [InlineData("keys: ctrl+o, think: 2s")]
    [InlineData("dialog: ctrl+o, think: 20s")]
    [InlineData("{ keys: ctrl+o, until: Open }")]
    public void A_dialog_that_the_workload_opened_gets_its_keys(string opening)
    {
        When("ctrl+o", 1500, () => Screen.ShowDialog("Open"));

        Run($"start: [word], {opening}, type: a");

        Assert.Empty(Failures);
        Assert.Equal(["word: ctrl+o", "Open: a"], Screen.Received);
    }

    [Fact]
    public void A_busy_application_has_longer_to_answer_a_command()
    {
        When("ctrl+o", 0, () => Screen.IsHung = true);
        When("ctrl+o", 12_000, () => Screen.IsHung = false);
        When("ctrl+o", 12_500, () => Screen.ShowDialog("Open"));

        Run("start: [word], keys: ctrl+o, think: 30s, type: a");

        Assert.Equal("Open: a", Screen.Received[^1]);
    }

    [Fact]
    public void A_dialog_that_a_step_names_is_expected()
    {
        Journal.After(1000, () => Screen.ShowDialog("Log in"));

        Run("start: [word], wait: Log in, type: a");

        Assert.Equal(["Log in: a"], Screen.Received);
    }

    [Theory]
    [InlineData("[tip of the day]")]
    [InlineData("[{ class: NUIDialog }]")]
    [InlineData("[{ window: Tip, keys: alt+n }]")]
    public void A_listed_dialog_is_dismissed_and_counted(string dismiss)
    {
        Journal.After(1000, () => Screen.ShowDialog("Tip of the Day", windowClass: "NUIDialog"));
        When("alt+n", 300, () => Screen.Hide("Tip of the Day"));

        Run("start: [word], think: 2s, type: a", dismiss);

        Assert.Empty(Failures);
        Assert.Equal(["word: a"], Screen.Received.Except(["Tip of the Day: alt+n"]));
        Assert.Equal("Tip of the Day", Timer("dialog.dismiss").Detail);
    }

    [Fact]
    public void A_listed_class_leaves_the_question_about_saving_to_the_close_step_however_late_it_comes()
    {
        Screen.OnClose = _ =>
            Journal.After(20_000, () => Screen.ShowDialog("Save your changes?", windowClass: "NUIDialog"));
        When("alt+n", 100, () => Screen.Hide("word"));

        Run("start: [word], close: { program: word, keys: alt+n }", "[{ class: NUIDialog }]");

        Assert.Empty(Failures);
        Assert.Equal(["Save your changes?: alt+n"], Screen.Received);
    }

    [Fact]
    public void A_listed_dialog_under_the_workload_s_own_does_not_hold_it_up()
    {
        Screen.OnClose = _ => { };
        When("ctrl+1", 100, () => Screen.ShowDialog("Tip of the Day"));
        When("ctrl+1", 101, () => Screen.ShowDialog("Format Cells"));

        Run("start: [word], dialog: ctrl+1, type: a", "[Tip]");

        Assert.Equal("Format Cells: a", Screen.Received[^1]);
    }

    [Fact]
    public void Another_program_s_window_is_never_dismissed()
    {
        Screen.Show("Tips for testers", Stranger);
        Journal.After(50, () => Screen.Show("Tips from Outlook", Stranger, WindowKind.Dialog));

        Run("start: [word], type: a", "[Tips]");

        Assert.Equal(["Tips from Outlook", "Tips for testers"], Screen.Windows().Select(window => window.Title));
    }

    [Theory]
    [InlineData("keys: ctrl+w, think: 2s", "word: a")]
    [InlineData("dialog: ctrl+w", "Office: a")]
    [InlineData("{ keys: ctrl+w, until: Office }", "Office: a")]
    public void A_listed_class_spares_only_a_dialog_that_a_step_waits_for(string opening, string typed)
    {
        When("ctrl+w", 1000, () => Screen.ShowDialog("Office", windowClass: "NUIDialog"));

        Run($"start: [word], {opening}, type: a", "[{ class: NUIDialog }]");

        Assert.Equal(typed, Screen.Received[^1]);
    }

    [Fact]
    public void A_listed_dialog_that_comes_before_the_main_window_is_dismissed()
    {
        Screen.OnStart = (_, process) => Screen.Show("Start in safe mode?", process, WindowKind.Dialog);
        Screen.OnClose = window =>
        {
            Screen.Hide(window.Title);
            Screen.OnClose = null;
            Screen.Show("word", window.ProcessId);
        };

        Run("start: [word], type: a", "[safe mode]");

        Assert.Equal(["word: a"], Screen.Received);
    }

    [Fact]
    public void A_dismissal_is_timed_until_the_dialog_has_gone_and_not_until_the_next_step()
    {
        When("ctrl+b", 1000, () => Screen.ShowDialog("Tip"));
        When("esc", 300, () => Screen.Hide("Tip"));

        Run("start: [word], keys: ctrl+b, think: 30s, type: a", "[{ window: Tip, keys: esc }]");

        Assert.InRange(Timer("dialog.dismiss").Value, 300, 320);
    }

    [Fact]
    public void Input_that_is_refused_during_a_pause_fails_the_next_step_and_not_the_session()
    {
        When("ctrl+b", 1000, () => Screen.ShowDialog("Tip"));
        When("ctrl+b", 1000, () =>
            Screen.OnInput = _ => throw new InvalidOperationException("Windows refused the input")
        );

        Run("start: [word], keys: ctrl+b, think: 30s, type: a", "[{ window: Tip, keys: esc }]");

        Assert.StartsWith("Windows refused the input", Assert.Single(Failures).Detail);
    }

    [Fact]
    public void A_wait_that_a_dialog_blocks_is_a_failure_and_not_a_slow_timer()
    {
        Screen.OnStart = (_, process) => Screen.Show("Start in safe mode?", process, WindowKind.Dialog);

        Run("{ name: start, timeout: 200ms, start: { command: [word], window: report } }");

        Assert.Equal(Outcome.Failed, Timer("start").Outcome);
        Assert.Contains(
            "for word to show window 'report'. word shows the dialog \"Start in safe mode?\"",
            Timer("start").Detail
        );
    }

    [Fact]
    public void Whenever_other_windows_come_up_every_key_reaches_the_application_in_order() =>
        Gen.Select(Gen.Int[150, 3000], Gen.Bool)
            .Array[1, 6]
            .Check(
                interruptions =>
                {
                    var test = new DialogTests();
                    foreach (var (atMs, isListedDialog) in interruptions)
                    {
                        Action interrupt = isListedDialog
                            ? () => test.Screen.ShowDialog("Tip")
                            : () => test.Screen.Show("Teams", Stranger);
                        test.Journal.After(atMs, interrupt);
                    }

                    test.Run("start: [word], type: abcdefghijkl", "[Tip]");

                    Assert.Equal("abcdefghijkl".Select(letter => $"word: {letter}"), test.Screen.Received);
                },
                count: 25
            );
}
