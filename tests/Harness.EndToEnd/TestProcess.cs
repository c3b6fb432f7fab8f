using System.Diagnostics;
using System.Text;
using System.Text.Json;

namespace Harness.EndToEnd;

/// <summary>A real process that a test started. Its deadlines only keep a broken build from hanging.</summary>
internal sealed class TestProcess : IDisposable
{
    private static readonly TimeSpan LongestRun = TimeSpan.FromMinutes(5);

    private readonly Process _process;
    private readonly StringBuilder _output = new();
    private readonly StringBuilder _errors = new();

    public TestProcess(IEnumerable<string> command, params (string Name, string? Value)[] environment)
    {
        // As from a terminal: in a process group of its own, and with no signal ignored, even under nohup.
        var start = new ProcessStartInfo("setsid", ["env", "--default-signal", .. command])
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        start.Environment.Remove("DISPLAY");
        // Most of these programs end within seconds, too soon for recompiling their busy methods to pay.
        start.Environment["DOTNET_TC_CallCountThreshold"] = "1000";
        foreach (var (name, value) in environment)
            start.Environment[name] = value;
        _process = Process.Start(start)!;
        _process.OutputDataReceived += (_, line) => Append(_output, line.Data);
        _process.ErrorDataReceived += (_, line) => Append(_errors, line.Data);
        _process.BeginOutputReadLine();
        _process.BeginErrorReadLine();
    }

    public int Id => _process.Id;

    public string Output => Read(_output);

    public string Errors => Read(_errors);

    public JsonElement Json => JsonSerializer.Deserialize<JsonElement>(Output);

    public static async Task<string> OutputOf(params string[] command)
    {
        using var started = new TestProcess(command);
        return (await started.ExitsWith(0)).Output;
    }

    /// <summary>A negative id is a whole process group, which is what Ctrl+C reaches.</summary>
    public static Task Signal(string signal, int id) => OutputOf("kill", "-s", signal, "--", $"{id}");

    public static bool IsAlive(int id) => CommandLine(id).Length > 0;

    public static string CommandLine(int id) => ReadOrEmpty($"/proc/{id}/cmdline").Replace('\0', ' ');

    /// <summary>For a file that may be gone at any moment, as those in /proc are.</summary>
    public static string ReadOrEmpty(string file)
    {
        try
        {
            return File.ReadAllText(file);
        }
        catch (IOException)
        {
            return "";
        }
    }

    public List<int> Children(string commandHolds = "") =>
        [
            .. Directory
                .GetDirectories("/proc")
                .Select(folder => int.TryParse(Path.GetFileName(folder), out var id) ? id : 0)
                .Where(id =>
                    ReadOrEmpty($"/proc/{id}/status").Contains($"PPid:\t{Id}\n")
                    && CommandLine(id).Contains(commandHolds)
                )
                .Order(),
        ];

    /// <summary>Waits for a text on standard error, and fails at once if the process ends without it.</summary>
    public async Task WaitForMessage(string text)
    {
        await Wait.Until(() => Errors.Contains(text) || _process.HasExited, () => Errors);
        // The last lines of a process may be read only after it has ended.
        if (!Errors.Contains(text))
            await Task.WhenAny(_process.WaitForExitAsync(), Task.Delay(TimeSpan.FromSeconds(5)));
        Assert.True(Errors.Contains(text), $"It exited without saying '{text}':\n{Errors}");
    }

    public async Task<TestProcess> ExitsWith(int code, TimeSpan? timeout = null)
    {
        await _process.WaitForExitAsync().WaitAsync(timeout ?? LongestRun);
        Assert.True(code == _process.ExitCode, $"Exit code {_process.ExitCode}, expected {code}.\n{Errors}\n{Output}");
        Assert.DoesNotContain("   at ", Errors);
        return this;
    }

    public void Dispose()
    {
        _process.Kill(entireProcessTree: true);
        _process.Dispose();
    }

    private static void Append(StringBuilder text, string? line)
    {
        lock (text)
            text.Append(line is null ? "" : line + '\n');
    }

    private static string Read(StringBuilder text)
    {
        lock (text)
            return text.ToString();
    }
}
