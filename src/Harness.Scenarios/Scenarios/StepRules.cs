using System.Text.RegularExpressions;
using Harness.Control.Yaml;
using Harness.Protocol.Workloads;

namespace Harness.Control.Scenarios;

/// <summary>Mistakes within one step that no single value shows.</summary>
internal static class StepRules
{
    public static IEnumerable<string> Check(Step step, Workload workload) =>
        [
            .. OfAction(step),
            .. OfFlow(step),
            .. OfRemember(step),
            .. DesktopRules.Check(step, workload),
            .. step.Browser?.Problems() ?? [],
        ];

    private static IEnumerable<string> OfAction(Step step)
    {
        if (step.Kinds().Count() != 1)
        {
            var actions = Key.Of(typeof(Step))
                .Where(key => key.Type.IsSubclassOf(typeof(StepAction)) && key.Name != "until");
            var names = string.Join(", ", actions.Select(key => key.Name));
            yield return $"a step does exactly one of: {names}, steps, choose, include.";
        }
        if (step.Name is { } name && !TimerNames.Allow(name))
            yield return $"a timer's name has 1 to {TimerNames.Longest} characters, and does not start with 'probe.'.";
        if (step is { Think: not null, Name: not null })
            yield return "a think step cannot be a timer. Remove its name.";
        if (step.Think?.Max < step.Think?.Min)
            yield return "think.max is less than think.min.";
        if (step.Run is { Keep: true, Ready: null })
            yield return "run.keep needs run.ready, because without it the step waits until the program has exited.";
        if (step.Copy is { } copy && copy.From == copy.To)
            yield return "a file cannot be copied onto itself.";

        var extension = Path.GetExtension(step.Document?.File)?.ToLowerInvariant();
        if (extension is not (null or ".docx" or ".xlsx" or ".pdf" or ".txt"))
            yield return "a document is a .docx, .xlsx, .pdf or .txt file.";
    }

    private static IEnumerable<string> OfFlow(Step step)
    {
        if (step.HoldsSteps() && step.Timeout != new Step().Timeout)
            yield return "a timeout goes on each of the steps inside, and not on the step that holds them.";
        if (step is { Else: not null, If: null })
            yield return "else needs an if in the same step.";
        if (step.If is not { } condition)
            yield break;

        var locator = condition.AsLocator();
        var isOnDesktop = locator.NamesWindow() || locator.IsControl();
        if (isOnDesktop == (condition.Element is not null))
            yield return "if needs either an element of the page, or a window or a control.";
        if (condition is { Frame: not null, Element: null })
            yield return "if.frame goes with if.element.";
    }

    private static IEnumerable<string> OfRemember(Step step)
    {
        if (step.Remember is not { } remember)
            yield break;
        var findsSomething =
            step.Sought() is { Gone: false } || (step.Browser?.Assert ?? step.Browser?.WaitFor) is not null;
        if (!findsSomething)
            yield return "remember keeps the text of what its step finds. "
                + "It goes with find, wait, assert and until, or a browser's wait_for and assert.";
        if (remember.Pattern is { } pattern && RegexError(pattern) is { } why)
            yield return $"remember.pattern is not a regular expression. {why}";
    }

    private static string? RegexError(string pattern)
    {
        try
        {
            _ = new Regex(pattern);
            return null;
        }
        catch (RegexParseException error)
        {
            return error.Message;
        }
    }
}
