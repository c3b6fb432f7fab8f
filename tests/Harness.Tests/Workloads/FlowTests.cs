using Harness.Control.Yaml;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Tests.Workloads;

public sealed class FlowTests : WorkloadTest
{
    [Theory]
    [InlineData("repeat: { times: 2, steps: [type: a, repeat: { times: 2, steps: [type: b] }] }", "abbabb")]
    [InlineData("{ if: word, type: a, else: [type: b] }", "a")]
    [InlineData("{ if: Tip, steps: [type: a], else: [type: b, type: c] }", "bc")]
    [InlineData("{ if: { window: Tip, gone: true }, type: a }", "a")]
    [InlineData("{ if: { element: p }, type: a }, type: b", "b")]
    [InlineData("{ optional: true, steps: [type: a, assert: Tip, type: b] }, type: c", "ac")]
    [InlineData("{ find: word, remember: { as: v, pattern: 'w(..)' } }, type: '{value.v}!'", "or!")]
    public void Steps_are_done_as_their_keys_say(string steps, string typed)
    {
        RunInWord(steps);

        Assert.Equal(typed, Typed);
        Assert.Empty(Failures);
    }

    [Theory]
    [InlineData(1, "36")]
    [InlineData(2, "25")]
    [InlineData(3, "14")]
    public void Sessions_take_turns_with_a_step_on_every_third_loop(int session, string loops)
    {
        RunInWord("{ every: 3, type: '{loop.number}' }", loops: 6, session);

        Assert.Equal(loops, Typed);
    }

    [Fact]
    public void A_choice_follows_its_weights()
    {
        RunInWord("choose: [{ weight: 3, steps: [type: a] }, { steps: [type: b] }]", loops: 1000);

        Assert.Equal(1000, Typed.Length);
        Assert.InRange(Typed.Count(letter => letter == 'a'), 700, 800);
    }

    [Theory]
    [InlineData("0s", "")]
    [InlineData("5s", "a")]
    public void An_if_waits_only_as_long_as_it_is_told(string within, string typed)
    {
        Journal.After(3000, () => Screen.ShowDialog("Tip"));

        RunInWord($"{{ if: {{ window: Tip, within: {within} }}, type: a }}");

        Assert.Equal(typed, Typed);
        Assert.Empty(Failures);
    }

    [Fact]
    public void A_timer_around_steps_leaves_out_their_pauses_and_what_was_skipped()
    {
        Run("steps: [{ name: both, steps: [start: [a], think: 9s, { optional: true, assert: Tip }, start: [b]] }]");

        var group = Assert.Single(Journal.Events, happened => happened.Kind == EventKind.GroupTimer);
        Assert.Equal("both", group.Name);
        Assert.InRange(group.Value, 200, 220);
        Assert.Contains(Journal.Events, happened => happened.Name == "step 1.3 (assert) (skipped)");
    }

    [Fact]
    public void A_timer_around_steps_holds_the_wait_for_what_came_and_is_absent_when_nothing_was_done()
    {
        Journal.After(3000, () => Screen.ShowDialog("Found"));

        RunInWord(
            "{ name: search, steps: [{ if: { window: Found, within: 9s }, think: 1s }] }, { name: empty, steps: [{ if: Tip, type: a }] }"
        );

        var group = Assert.Single(Journal.Events, happened => happened.Kind == EventKind.GroupTimer);
        Assert.InRange(group.Value, 2800, 3100);
    }

    [Fact]
    public void A_value_of_an_earlier_loop_does_not_pass_for_this_one_s()
    {
        Screen.OnStart = (_, id) => Screen.Show("order 7", id);
        Journal.After(900, () =>
            Screen.Replace(Screen.Named("order 7"), Screen.Named("order 7") with { Title = "error" })
        );

        RunInWord(
            "{ optional: true, assert: order, remember: v }, { optional: true, type: { text: '{value.v}', per_minute: 60000 } }",
            loops: 2
        );

        Assert.Equal("order 7", Typed);
    }

    [Fact]
    public void Included_steps_are_found_beside_the_file_that_names_them()
    {
        Scratch.Write("parts/one.yaml", "steps: [type: a, include: two.yaml]");
        Scratch.Write("parts/two.yaml", "- type: b");

        RunInWord("include: parts/one.yaml, { name: again, include: parts/two.yaml }");

        Assert.Equal("abb", Typed);
        Assert.Contains(Journal.Events, happened => happened is { Kind: EventKind.GroupTimer, Name: "again" });
    }

    [Theory]
    [InlineData("- include: part.yaml", "part.yaml:1:12: part.yaml includes itself")]
    [InlineData("- compute: 1\n- thnk: 1s", "part.yaml:2:3: unknown key 'thnk'")]
    [InlineData("setup: [compute: 1]\nsteps: [compute: 1]", "and nothing else")]
    [InlineData("- include: absent.yaml", "absent.yaml cannot be read")]
    public void A_mistake_in_an_included_file_is_shown_there(string part, string message)
    {
        Scratch.Write("part.yaml", part);

        Assert.Contains(message, MistakeIn("steps: [include: part.yaml, think: 1s]"));
    }

    [Theory]
    [InlineData("steps: [{ every: 2, think: 1s }]", "that every loop reaches")]
    [InlineData("steps: [choose: [steps: [think: 1s], steps: [compute: 1]]]", "that every loop reaches")]
    [InlineData("steps: [think: 1s, repeat: { times: 2, steps: [type: a] }]", "no start step")]
    [InlineData("steps: [think: 1s, steps: [{ entry: true, compute: 1 }]]", "own list of steps")]
    [InlineData("steps: [think: 1s, { timeout: 1s, steps: [compute: 1] }]", "each of the steps inside")]
    [InlineData("steps: [think: 1s, { compute: 1, steps: [compute: 1] }]", "exactly one of")]
    [InlineData("steps: [think: 1s, { compute: 1, else: [compute: 1] }]", "else needs an if")]
    [InlineData("steps: [think: 1s, { compute: 1, if: { text: a } }]", "if needs either")]
    [InlineData("steps: [think: 1s, { compute: 1, remember: a }]", "what its step finds")]
    [InlineData("steps: [think: 1s, start: [a], type: '{value.v}', { find: a, remember: v }]", "remembers 'v'")]
    [InlineData("steps: [think: 1s, start: [a], { find: a, remember: { as: v, pattern: ( } }]", "not a regular")]
    [InlineData("steps: [think: 1s]\nsetup: [{ every: 2, compute: 1 }]", "every counts loops")]
    public void Flow_that_could_never_work_is_a_mistake(string yaml, string message) =>
        Assert.Contains(message, MistakeIn(yaml));

    [Fact]
    public void An_application_starts_in_the_folder_that_its_step_names()
    {
        Run(
            $"steps: [start: {{ command: [a], folder: '{Scratch.Root}' }}, start: {{ command: [b], folder: absent }}, think: 1s]"
        );

        Assert.Equal(Scratch.Root, Screen.WorkingFolder);
        Assert.Contains("absent does not exist", Assert.Single(Failures).Detail);
    }

    [Fact]
    public void Each_action_of_a_step_is_known_by_its_key()
    {
        var actions = Key.Of(typeof(Step))
            .Where(key => key.Type.IsSubclassOf(typeof(StepAction)) && key.Name != "until");

        Assert.InRange(actions.Count(), 10, 100);
        Assert.All(actions, key =>
        {
            var step = new Step();
            key.Property.SetValue(step, Activator.CreateInstance(key.Type));
            Assert.Equal([key.Name], step.Kinds());
        });
    }

    private void RunInWord(string steps, int loops = 1, int session = 1) =>
        Run($"setup: [start: [word]]\nsteps: [{steps}, think: 1s]", loops, session);
}
