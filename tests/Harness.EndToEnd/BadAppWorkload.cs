using System.Text.Json;

namespace Harness.EndToEnd;

/// <summary>What <c>try</c> must say of the badly behaved application, on every system.</summary>
internal static class BadAppWorkload
{
    public static readonly string File = Repository.PathOf("tests/Harness.BadApp/workload.yaml");

    public static void AssertEachFaultIsTimedOrNamed(JsonElement tried)
    {
        var steps = tried.At("steps").EnumerateArray().ToList();
        JsonElement Step(string name) => steps.Single(step => step.Text("name") == name);

        var failed = steps.Where(step => step.Text("outcome") != "ok").Select(step => step.Text("name"));
        Assert.True(
            failed.SequenceEqual(["first-run-dialog-fails", "hang-fails", "crash-fails", "crash-at-start-fails"]),
            $"{tried}"
        );
        // The application itself waits this long before it shows its main window.
        Assert.InRange(Step("splash").Number("ms"), 1500, 60_000);
        Assert.InRange(Step("hand-over").Number("ms"), 1500, 60_000);
        Assert.Equal("What's new", Step("dialog.dismiss").Text("detail"));
        Assert.Contains(
            "shows the dialog \"Sign in\", which the workload does not expect",
            Step("first-run-dialog-fails").Text("detail")
        );
        Assert.Contains("does not respond", Step("hang-fails").Text("detail"));
        Assert.Contains("crashed", Step("crash-fails").Text("detail"));
        Assert.Matches(@"crashed \((SIGABRT|exception 0xC\w{7})\)", Step("crash-at-start-fails").Text("detail"));
        Assert.Equal("ok", Step("recovered").Text("outcome"));
    }
}
