using System.CommandLine;
using Harness.Analysis;
using Harness.Cli.Options;
using Harness.Control.Recording;

namespace Harness.Cli.Commands;

internal static class RecordCommand
{
    public static Command Create()
    {
        var address = new Argument<string>("URL") { Description = "The page to start on, such as the login page." };
        var output = SharedOptions.Out("FILE", "The workload to write.");
        output.Required = true;
        var data = new Option<string>("--data")
        {
            Description =
                "A CSV or xlsx file with a row of values for each session. "
                + "While you record, log in as the user of one row.",
            HelpName = "FILE",
        };
        var browser = new Option<string>("--browser")
        {
            Description =
                "The browser to record in. The default is the first of Edge, Chrome and Chromium that is installed.",
            HelpName = "PROGRAM",
        };
        return new Command("record", "Turn your clicks in a browser into a workload.")
        {
            address,
            output,
            data,
            browser,
        }.Does(async parsed =>
        {
            using var signals = new Signals();
            var order = new RecordOrder(
                parsed.GetRequiredValue(address),
                parsed.GetRequiredValue(output),
                parsed.GetValue(data),
                parsed.GetValue(browser)
            );
            var recording = await WebRecording.RunAsync(
                order,
                () => Reply.Progress("Recording. Log in, work as a user would, and then close the browser."),
                signals.Interruption.Stop
            );
            return new Reply(recording, Summary(recording)) { Warnings = recording.Warnings };
        });
    }

    private static IEnumerable<string> Summary(WebRecording recording)
    {
        var steps = Say.Count(recording.Steps, "step");
        var timers = Say.Count(recording.Timers.Count, "timer");
        yield return $"Wrote {recording.Workload}, with {steps} and {timers}.";
        foreach (var variable in recording.Secrets.Values.Select(source => source.Env).OfType<string>())
            yield return $"A password that you typed is not in it. Put it into the environment variable {variable}.";
        yield return $"Next: vdi-harness try {recording.Workload}";
    }
}
