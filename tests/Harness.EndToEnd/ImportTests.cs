using System.Runtime.Versioning;

namespace Harness.EndToEnd;

[UnsupportedOSPlatform("windows")]
public sealed class ImportTests : ProductTest
{
    private static readonly SyntheticLogon Logon = new(1, 2, new DateTimeOffset(2026, 3, 31, 8, 0, 0, default));

    [Fact]
    public async Task A_monitor_traces_one_extra_logon_and_the_run_keeps_only_its_sums()
    {
        Scratch.Write("trace.csv", SyntheticTrace.Of(SyntheticTrace.During(Logon)));
        // A stand-in for Process Monitor, which takes the same arguments.
        var procmon = Scratch.Write(
            "procmon",
            $"""
            #!/bin/sh
            cd '{Scratch.Root}' && echo "$*" >>calls
            case "$*" in
              */Terminate*) touch stop ;;
              */BackingFile*) touch "$5"; until [ -e stop ]; do sleep 0.1; done ;;
              */SaveAs*) cp trace.csv "$7" ;;
            esac
            """
        );
        File.SetUnixFileMode(procmon, UnixFileMode.UserRead | UnixFileMode.UserExecute);
        Start([Agent, "monitor", "--settings", Scratch["settings.json"], "--procmon", procmon]);

        var run = await Run("trace_logon=true", $"controller.agent_settings={Scratch["settings.json"]}").ExitsWith(0);

        Assert.Equal(
            ("RegSetValue", Logon.PreferencesMs / 2.0),
            (run.Json.Text("trace.operations.0.name"), run.Json.Number("trace.operations.0.total_ms"))
        );
        Assert.Equal((3, 3), (run.Json.Number("sessions.launched"), run.Json.Number("sessions.logged_off")));
        Assert.Equal(
            ["1"],
            Query("SELECT count(*) FROM events JOIN agents ON agent = id WHERE session = 0 AND kind = 'logged-off'")
        );
        Assert.Equal(3, File.ReadAllLines(Scratch["calls"]).Length);
        Assert.Empty(Directory.GetDirectories(Scratch["tmp"], "vdi-harness-trace-*"));
        AssertNoTraceOf("hunter2", run);
    }

    [Fact]
    public async Task Without_Process_Monitor_the_run_goes_on_and_its_ControlUp_export_imports_back()
    {
        var run = await Run("trace_logon=true").ExitsWith(0);
        Assert.Contains("not-traced", Findings(run.Json));

        await Harness("export", RunFolder, "--format", "controlup", "--out", Scratch["snapshots"]).ExitsWith(0);
        var import = await Harness("import", Scratch["snapshots"], "--into", RunFolder, "--json").ExitsWith(0);

        var logons = import
            .Json.At("files")
            .EnumerateArray()
            .SelectMany(file => file.At("logons").EnumerateArray())
            .ToList();
        Assert.Equal(
            run.Json.Number("logons.total_ms.mean"),
            logons.Average(logon => logon.Number("total_ms")),
            tolerance: 0.51
        );
        Assert.Equal(3, logons.Count);
        Assert.DoesNotContain("no-overlap", Findings(import.Json));
        Assert.Contains("Imported counters", File.ReadAllText(Path.Combine(RunFolder, "report.html")));
    }

    [Fact]
    public async Task Two_folders_of_exports_give_a_report_that_prints()
    {
        Needs("chromium", "pdftotext");
        foreach (var logon in new[] { Logon, Logon with { Slowdown = 4, User = @"LAB\&lt;script&gt;" } })
        {
            Scratch.Write($"x{logon.Slowdown}/events.xml", string.Concat(logon.Events()));
            Scratch.Write($"x{logon.Slowdown}/trace.csv", SyntheticTrace.Of(SyntheticTrace.During(logon)));
        }

        await Harness(
                "report",
                $"unpatched={Scratch["x1"]}",
                $"<b>patched={Scratch["x4"]}",
                "--time-zone",
                "UTC",
                "--out",
                Scratch["report.html"]
            )
            .ExitsWith(0);

        var (text, pictures) = await Browser.Print(Scratch["report.html"]);
        Assert.Contains("times as long with <b>patched", text);
        Assert.Contains("Group Policy Registry", text);
        Assert.Equal(3, pictures);
    }
}
