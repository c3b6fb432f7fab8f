using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Text.Json;
using Harness.Protocol;
using Microsoft.Data.Sqlite;

namespace Harness.EndToEnd;

/// <summary>Runs the built programs as a user does, with a home and a temporary folder of their own.</summary>
public abstract class ProductTest : IDisposable
{
    protected const string Password = "c0rrect-h0rse";
    protected static readonly string Cli = Path.Combine(AppContext.BaseDirectory, "vdi-harness");
    protected static readonly string Agent = $"{Cli}-agent";

    private readonly List<TestProcess> _started = [];

    internal Scratch Scratch { get; } = new();

    protected string RunFolder => Scratch["run"];

    /// <summary>
    /// The agent optimises all of its code at its start, which doubles the CPU time of a session of a few seconds.
    /// Only the tests that time its work need that.
    /// </summary>
    protected virtual bool TimesTheAgent => false;

    public virtual void Dispose()
    {
        _started.ForEach(started => started.Dispose());
        if (TestContext.Current.TestState?.Result == TestResult.Failed)
            ShowLoggedTrouble();
        Scratch.Dispose();
        GC.SuppressFinalize(this);
    }

    internal TestProcess Start(IEnumerable<string> command, params (string Name, string? Value)[] environment)
    {
        string Folder(string name) => Directory.CreateDirectory(Scratch[name]).FullName;
        _started.Add(
            new TestProcess(
                command,
                [
                    ("HOME", Folder("home")),
                    ("XDG_DATA_HOME", Folder("data")),
                    ("TMPDIR", Folder("tmp")),
                    ("VDI_PASSWORD", Password),
                    ("DOTNET_TieredCompilation", TimesTheAgent ? null : "1"),
                    // No test trusts a public authority, and reading them all takes each program half a second.
                    ("SSL_CERT_FILE", "/dev/null"),
                    ("SSL_CERT_DIR", "/var/empty"),
                    .. environment,
                ]
            )
        );
        return _started[^1];
    }

    internal TestProcess Harness(params string[] arguments) => Start([Cli, .. arguments]);

    /// <summary>A few idle local sessions that never saturate anything, changed by the overrides.</summary>
    internal TestProcess Run(params string[] overrides) => RunScenario(LightScenario(), overrides);

    internal TestProcess RunScenario(string file, params string[] overrides) =>
        Harness([
            "run",
            file,
            "--out",
            RunFolder,
            "--json",
            .. overrides.SelectMany(setting => new[] { "--set", setting }),
        ]);

    protected string LightScenario() =>
        Scratch.Write(
            "light.yaml",
            """
            target: { connector: local }
            controller: { listen: '127.0.0.1:0', heartbeat: 300ms }
            probe: { scale: 0.01, every: 1s }
            baseline: { probes: 3, warm_up: 1, pause: 10ms }
            ramp: { sessions: 3, over: 2s, hold: 3s }
            limits: { threshold: { absolute: 1m } }
            workload: { steps: [think: 200ms, { name: sum, compute: 1 }] }
            """
        );

    protected static int FreePort()
    {
        using var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        return ((IPEndPoint)listener.LocalEndpoint).Port;
    }

    internal static void Needs(params string[] programs) =>
        Repository.Require(
            programs.All(program => Programs.Find(program) is not null),
            $"{string.Join(", ", programs)} (tools/install-test-tools.sh)"
        );

    protected static string[] Findings(JsonElement result) =>
        [.. result.GetProperty("findings").EnumerateArray().Select(finding => finding.Text("id"))];

    protected List<string> Query(string sql)
    {
        using var db = new SqliteConnection(
            $"Data Source={Path.Combine(RunFolder, "run.db")};Mode=ReadOnly;Pooling=False"
        );
        db.Open();
        using var command = new SqliteCommand(sql, db);
        using var row = command.ExecuteReader();
        var values = new List<string>();
        while (row.Read())
            values.Add($"{row[0]}");
        return values;
    }

    internal void AssertNoTraceOf(string secret, TestProcess run)
    {
        Assert.DoesNotContain(secret, run.Output + run.Errors);
        var files = Directory.GetFiles(RunFolder, "*", SearchOption.AllDirectories);
        Assert.NotEmpty(files);
        Assert.All(files, file => Assert.DoesNotContain(secret, File.ReadAllText(file, Encoding.Latin1)));
    }

    /// <summary>The scratch folder is about to go, and with it the only account of why the test failed.</summary>
    private void ShowLoggedTrouble()
    {
        const int MostLines = 25;
        foreach (var log in Directory.GetFiles(Scratch.Root, "*.log", SearchOption.AllDirectories))
        {
            var isController = Path.GetFileName(log) == "controller.log";
            var lines = File.ReadLines(log).Where(line => !isController || !line.Contains("Z info "));
            var shown = lines.TakeLast(MostLines).Prepend($"--- {Path.GetRelativePath(Scratch.Root, log)}");
            TestContext.Current.TestOutputHelper?.WriteLine(string.Join('\n', shown));
        }
    }
}
