using System.Diagnostics;
using System.Text;
using System.Text.Json;
using Harness.Protocol;
using Harness.Protocol.Workloads;

namespace Harness.Web;

/// <summary>A line from <c>record.js</c>.</summary>
/// <param name="Kind">
/// The name of one of Playwright's actions or signals, or ready, password, field, landing, question or answer.
/// </param>
/// <param name="Text">What was typed, pressed, chosen or loaded. It may be a password.</param>
public sealed record RecorderEvent(string Kind, double AtMs, string? Selector = null, string? Text = null)
{
    /// <summary>It takes the place of the action before, as a text does while it is typed.</summary>
    public bool Replaces { get; init; }

    /// <summary>The number of the tab: from 0, in the order in which the tabs were opened.</summary>
    public int Tab { get; init; }

    /// <summary>The number of clicks, of chosen options or of files.</summary>
    public int Count { get; init; } = 1;

    /// <summary>Alt is 1, Control 2, Meta 4 and Shift 8.</summary>
    public int Modifiers { get; init; }

    public string? Button { get; init; }
}

/// <summary>Opens a browser for a person, and tells what they do in it. Nothing is written to the disk.</summary>
public static class Recorder
{
    private static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web);

    /// <param name="heard">Gets each event as it comes.</param>
    /// <param name="stop">Ends the recording, as closing the browser does.</param>
    /// <returns>Why it ended early; null when it did not.</returns>
    public static async Task<string?> RunAsync(
        Uri address,
        string? program,
        Action<RecorderEvent> heard,
        CancellationToken stop
    )
    {
        if (!Display.IsPresent)
            throw new BadInputException(
                "There is no desktop here (DISPLAY is not set). Record in an X11 session, or on Windows."
            );

        var order = OrderFor(address, program);
        using var node = StartNode();
        var errors = node.StandardError.ReadToEndAsync(CancellationToken.None);
        await node.StandardInput.WriteLineAsync(order);

        // The script ends when its input does.
        await using var onStop = stop.Register(node.StandardInput.Close);
        while (await node.StandardOutput.ReadLineAsync(CancellationToken.None) is { } line)
            heard(JsonSerializer.Deserialize<RecorderEvent>(line, Json)!);

        await node.WaitForExitAsync(CancellationToken.None);
        if (node.ExitCode == 0)
            return null;

        var errorText = await errors;
        var firstLine = errorText.Trim().Split('\n')[0];
        return $"{firstLine} (exit code {node.ExitCode})";
    }

    /// <summary>The first line of the script's input.</summary>
    private static string OrderFor(Uri address, string? program)
    {
        try
        {
            var settings = new BrowserSettings { Program = program };
            var options = BrowserLaunch.Options(settings, trustedKey: null, hidden: [], onlySites: null);
            return JsonSerializer.Serialize(
                new
                {
                    Address = address.AbsoluteUri,
                    Program = options.ExecutablePath,
                    Sandbox = options.ChromiumSandbox,
                },
                Json
            );
        }
        catch (InvalidOperationException error)
        {
            throw new RunFailedException(
                error.Message.Replace("in browser.program", "with --browser", StringComparison.Ordinal)
            );
        }
    }

    /// <summary>Runs <c>record.js</c> on the Node.js that comes with Playwright.</summary>
    private static Process StartNode()
    {
        var driver = Path.Combine(AppContext.BaseDirectory, ".playwright");
        var node = Path.Combine(driver, "node", OperatingSystem.IsWindows() ? @"win32_x64\node.exe" : "linux-x64/node");
        if (!File.Exists(node))
            throw new RunFailedException($"{node} is missing. Copy the whole folder of vdi-harness.");
        using var script = new StreamReader(typeof(Recorder).Assembly.GetManifestResourceStream("record.js")!);
        var start = new ProcessStartInfo(node, ["--eval", script.ReadToEnd(), Path.Combine(driver, "package")])
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
            StandardOutputEncoding = Encoding.UTF8,
        };
        return Process.Start(start)!;
    }
}
