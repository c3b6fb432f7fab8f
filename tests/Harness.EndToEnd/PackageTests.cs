using System.IO.Compression;
using System.Text;
using System.Text.RegularExpressions;

namespace Harness.EndToEnd;

/// <summary>The packages as users get them, outside the checkout. The Windows one runs under Wine.</summary>
[Collection(Turns.Packages)]
public sealed class PackageTests(PackageTests.Packages packages) : ProductTest, IClassFixture<PackageTests.Packages>
{
    private static readonly string[] Short =
    [
        "--set",
        "ramp={ sessions: 2, over: 1s, hold: 2s }",
        "--set",
        "baseline.probes=3",
    ];

    [Theory]
    [InlineData("archive")]
    [InlineData("tool")]
    public async Task Once_installed_init_and_run_give_a_report(string kind)
    {
        var folder = await packages.Published();
        if (kind == "archive")
        {
            await Started.OutputOf("tar", "-C", Scratch.Root, "-xf", Directory.GetFiles(folder, "*.tar.gz").Single());
        }
        else
        {
            await Start([
                    "dotnet",
                    "tool",
                    "install",
                    "vdi-harness",
                    "--tool-path",
                    Scratch["vdi-harness"],
                    "--configfile",
                    Scratch.Write(
                        "nuget.config",
                        $"<configuration><packageSources><clear/><add key='a' value='{folder}'/></packageSources></configuration>"
                    ),
                ])
                .ExitsWith(0);
        }

        var program = Scratch["vdi-harness/vdi-harness"];

        await Start([program, "init", "local", "--out", Scratch["s.yaml"]]).ExitsWith(0);
        await Start([program, "run", Scratch["s.yaml"], "--out", RunFolder, .. Short]).ExitsWith(0);

        Assert.Contains("data:image/png", File.ReadAllText(Path.Combine(RunFolder, "report.html")));
        string[] Find(string name) =>
            Directory.GetFiles(
                Scratch["vdi-harness"],
                name,
                new EnumerationOptions { RecurseSubdirectories = true, AttributesToSkip = 0 }
            );
        Assert.All(["vdi-harness-agent.exe", "Install-Agent.ps1"], name => Assert.NotEmpty(Find(name)));
        await Start([program, "try", Find("browser-worker.yaml").Single()]).ExitsWith(0);
    }

    [Fact]
    public async Task Under_Wine_the_Win32_driver_passes_the_self_test_but_for_menus_and_bench_measures_the_registry()
    {
        var selfTest = await (await Wine("agent/vdi-harness-agent.exe", "selftest")).ExitsWith(3);
        Assert.Equal(11, Regex.Count(selfTest.Output, "ok +Win32"));
        Assert.Matches("ok +the marker", selfTest.Output);
        // Unlike Windows, Wine shows a menu to its own process alone.
        Assert.Matches("FAILED Win32 .* no classic menu with 'File'", selfTest.Output);

        var bench = await (
            await Wine(
                "vdi-harness.exe",
                "bench",
                "--only",
                "registry",
                "syscall",
                "--repeats",
                "1",
                "--seconds",
                "0.05",
                "--out",
                $"Z:{Scratch["b.csv"]}",
                "--json"
            )
        ).ExitsWith(0);
        Assert.Contains("bench.registry_hkcu_write_ms", bench.Output);
    }

    [Fact]
    public async Task Under_Wine_sessions_use_Notepad_and_the_registry_and_the_Windows_build_reports_on_them()
    {
        var workload = Scratch.Write(
            "w.yaml",
            Regex
                .Replace(
                    File.ReadAllText(Repository.PathOf("scenarios/workloads/windows-basic.yaml")),
                    "think: .*",
                    "think: 300ms"
                )
                .Replace("type: Notes on the meeting", "type: { text: Notes on the meeting, per_minute: 2000 }")
        );

        var result = (await (await RunOnWine(workload, "ramp={ sessions: 2, over: 2s, hold: 25s }")).ExitsWith(0)).Json;

        var timers = result.At("timers").EnumerateArray().ToList();
        Assert.Superset(
            new HashSet<string>
            {
                "notepad-start",
                "open-dialog",
                "read-back",
                "registry-write",
                "probe.editor-start",
                "probe.file-dialog",
            },
            timers.Select(timer => timer.Text("name")).ToHashSet()
        );
        Assert.All(timers, timer => Assert.Equal(0, timer.Number("failed") + timer.Number("timed_out")));
        Assert.Equal(2, result.Number("sessions.logged_off"));
        Assert.DoesNotContain("vdi-harness", await packages.Tool("reg", "query", @"HKCU\Software"));
        Assert.DoesNotContain("notepad", await packages.Tool("tasklist"));

        var analyzed = await (await Wine("vdi-harness.exe", "analyze", $"Z:{RunFolder}", "--json")).ExitsWith(0);
        await (
            await Wine("vdi-harness.exe", "report", $"Z:{RunFolder}", "--out", $"Z:{Scratch["wine.html"]}")
        ).ExitsWith(0);
        Assert.Equal(result.Number("baseline_ms"), analyzed.Json.Number("baseline_ms"));
        Assert.Contains("open-dialog", File.ReadAllText(Scratch["wine.html"]));
    }

    [Fact]
    public async Task Under_Wine_a_failed_step_leaves_a_screenshot_and_no_window_and_spoils_the_run()
    {
        var workload = Scratch.Write(
            "w.yaml",
            "steps: [start: [notepad], { find: { name: Absent }, timeout: 300ms }, think: 100ms]"
        );

        var result = (
            await (
                await RunOnWine(workload, "ramp={ sessions: 1, over: 0s, hold: 8s }", "probe.desktop=false")
            ).ExitsWith(3)
        ).Json;

        Assert.Contains("(see screenshots/01-session-1.png)", result.Text("answer"));
        Assert.StartsWith(
            "\u0089PNG",
            File.ReadAllText(Path.Combine(RunFolder, "screenshots/01-session-1.png"), Encoding.Latin1),
            StringComparison.Ordinal
        );
        Assert.InRange(Query("SELECT 1 FROM events WHERE name = 'step 1 (start)'").Count, 2, 100);
        Assert.DoesNotContain("notepad", await packages.Tool("tasklist"));
    }

    private async Task<Started> Wine(string program, params string[] arguments)
    {
        var folder = await packages.OnWine();
        return Start([
            "env",
            "-C",
            Scratch.Root,
            packages.Sessions[0].Wine,
            Path.Combine(folder, program),
            .. arguments,
        ]);
    }

    private async Task<Started> RunOnWine(string workload, params string[] overrides)
    {
        var folder = await packages.OnWine();
        var client =
            $"[sh, '{packages.Sessions[0].Wine.Replace("session1", "session{session}")}', explorer, '/desktop=session,1024x768', 'Z:{folder}/agent/vdi-harness-agent.exe', --user, '{{user}}', --settings, 'Z:{{settings}}']";
        return Run([
            $"target={{ connector: command, detaches: true, client: {client} }}",
            $"workload={workload}",
            "probe.every=4s",
            .. overrides,
        ]);
    }

    public sealed class Packages : IAsyncDisposable
    {
        private readonly string _root = Directory.CreateTempSubdirectory("vdi-packages-").FullName;
        private Task<string>? _published,
            _onWine;

        internal List<WineSession> Sessions { get; } = [];

        public Task<string> Published() => _published ??= PublishAsync();

        /// <returns>The folder of the Windows package.</returns>
        public Task<string> OnWine() => _onWine ??= BootAsync();

        /// <returns>What the command prints in each session.</returns>
        public async Task<string> Tool(params string[] command) =>
            string.Concat(await Task.WhenAll(Sessions.Select(session => session.OutputOf(command))));

        public async ValueTask DisposeAsync()
        {
            foreach (var session in Sessions)
                await session.DisposeAsync();
            Directory.Delete(_root, recursive: true);
        }

        private async Task<string> PublishAsync()
        {
            Needs("zip", "chromium");
            using var publish = new Started(
                [Repository.PathOf("tools/publish.sh"), $"{_root}/packages"],
                ("MSBUILDDISABLENODEREUSE", "1"),
                ("UseSharedCompilation", "false")
            );
            await publish.ExitsWith(0, TimeSpan.FromMinutes(12));
            return $"{_root}/packages";
        }

        private async Task<string> BootAsync()
        {
            Needs("Xvfb");
            ZipFile.ExtractToDirectory(Directory.GetFiles(await Published(), "*.zip").Single(), _root);
            Sessions.AddRange([new($"{_root}/session1"), new($"{_root}/session2")]);
            foreach (var session in Sessions)
                await session.BootAsync();
            return $"{_root}/vdi-harness";
        }
    }
}
