using System.CommandLine;
using Harness.Analysis;
using Harness.Cli.Options;
using Harness.Control.Diagnosis;

namespace Harness.Cli.Commands;

internal static class DiagnoseCommand
{
    private const string DefaultFile = "vdi-harness-diagnosis.zip";

    public static Command Create()
    {
        var run = new Argument<string?>("RUN")
        {
            Description =
                "The folder of a run or an experiment. "
                + "The default is the latest run, with the logs of the latest commands.",
            Arity = ArgumentArity.ZeroOrOne,
        };
        var output = SharedOptions.Out("FILE", $"The zip file to write. The default is {DefaultFile}.");
        var hideNames = new Option<bool>("--hide-names")
        {
            Description = "Replace names, addresses and paths, and leave screenshots out.",
        };
        return new Command(
            "diagnose",
            "Collect logs, versions, settings, host facts and screenshots into a zip file, for whoever helps you."
        )
        {
            run,
            output,
            hideNames,
        }.Does(parsed =>
        {
            var file = parsed.GetValue(output) ?? DefaultFile;
            SharedOptions.RequireReplaceable(file, ".zip");
            var bundle = Bundle.Collect(parsed.GetValue(run), parsed.GetValue(hideNames));
            bundle.Write(file);
            return Written(file, bundle, parsed.GetValue(hideNames));
        });
    }

    private static Reply Written(string file, Bundle bundle, bool areNamesHidden)
    {
        var source = bundle.Source ?? "no run";
        var advice = areNamesHidden
            ? "Read it before you send it: a name that is also an ordinary word may remain."
            : "It names users and machines, and screenshots show their screens. --hide-names leaves those out.";
        var json = new
        {
            Zip = file,
            Run = bundle.Source,
            bundle.Files,
            bundle.LeftOut,
        };
        return new Reply(json, [$"Wrote {file}: {Say.Count(bundle.Files.Count, "file")}, with {source}.", advice])
        {
            Warnings = bundle.LeftOut.Select(what => $"Left out: {what}"),
        };
    }
}
