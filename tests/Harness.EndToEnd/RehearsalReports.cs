using System.Text.Json;
using Microsoft.Playwright;

namespace Harness.EndToEnd;

[CollectionDefinition(TestQueues.Rehearsal)]
public sealed class RehearsalReaders : ICollectionFixture<RehearsalReports>;

/// <summary>The shipped rehearsal, run once for all the tests that read it, and a report of real exports.</summary>
public sealed class RehearsalReports : ProductTest, IAsyncLifetime
{
    private ReaderBrowser? _browser;

    internal JsonElement Result { get; private set; }

    public async ValueTask InitializeAsync()
    {
        var scenario = Repository.PathOf("scenarios/side-channel-scheduler.yaml");
        var run = await RunScenario(scenario, "sizing.currency=EUR").ExitsWith(0, TimeSpan.FromMinutes(10));
        Result = run.Json;
    }

    public async ValueTask DisposeAsync()
    {
        if (_browser is not null)
            await _browser.DisposeAsync();
        Dispose();
    }

    internal string FolderOf(string run) => Path.Combine(RunFolder, run);

    internal Task<TestProcess> Command(params string[] arguments) => Harness(arguments).ExitsWith(0);

    internal Task<IPage> Experiment(int width = 1100, bool isDark = false) => Open(RunFolder, width, isDark);

    internal Task<IPage> RunPage(string run, int width = 1100) => Open(FolderOf(run), width, isDark: false);

    internal async Task<IPage> Import()
    {
        var esxtop = Repository.Sample("esxtop/esxtop-default-counters-2018.csv");
        var trace = Repository.Sample("procmon/win10-registry-27col.csv");
        await Command("report", $"{esxtop},{trace}", "--out", Scratch["import/report.html"]);
        return await Open(Scratch["import"], width: 1100, isDark: false);
    }

    /// <summary>As SVG, whose text can be read.</summary>
    internal async Task<string> Chart(string source, string name)
    {
        var folder = Scratch[name];
        await Command("report", source, "--out", $"{folder}.html", "--charts", folder, "--chart-format", "svg");
        return await File.ReadAllTextAsync(Directory.GetFiles(folder, $"*-{name}.svg").Single());
    }

    private async Task<IPage> Open(string folder, int width, bool isDark)
    {
        _browser ??= await ReaderBrowser.StartAsync();
        return await _browser.OpenAsync(Path.Combine(folder, "report.html"), width, isDark);
    }
}
