using System.Security.Cryptography;
using Harness.Protocol;

namespace Harness.Launching.Processes;

/// <summary>An Xvfb for clients that need a display, on a launcher that has none.</summary>
internal sealed class VirtualDisplay(ChildProcess server, string display, string authority) : IAsyncDisposable
{
    // The shell ends Xvfb when its input closes, which also happens when the controller is killed.
    private const string UntilInputCloses = """Xvfb "$@" </dev/null & read -r _; kill $!; wait""";

    public static bool IsNeeded =>
        OperatingSystem.IsLinux() && string.IsNullOrEmpty(Environment.GetEnvironmentVariable("DISPLAY"));

    public static async Task<VirtualDisplay> StartAsync(LaunchSetup setup, string resolution, CancellationToken cancel)
    {
        if (Programs.Find("Xvfb") is null)
        {
            throw new RunFailedException(
                "There is no display, and Xvfb was not found. Install it (Debian: xvfb), or set DISPLAY."
            );
        }

        // A cookie for any host and display number, so that other users of this machine cannot watch or type.
        var authority = Path.Combine(setup.Scratch, "Xauthority");
        await File.WriteAllBytesAsync(
            authority,
            [255, 255, 0, 0, 0, 0, 0, 18, .. "MIT-MAGIC-COOKIE-1"u8, 0, 16, .. RandomNumberGenerator.GetBytes(16)],
            cancel
        );

        var number = new TaskCompletionSource<string>(TaskCreationOptions.RunContinuationsAsynchronously);
        var server = ChildProcess.StartClient(
            [
                "sh",
                "-c",
                UntilInputCloses,
                "sh",
                "-displayfd",
                "1",
                "-auth",
                authority,
                "-nolisten",
                "tcp",
                "-noreset",
                "-maxclients",
                "2048",
                "-screen",
                "0",
                $"{resolution}x24",
            ],
            setup.CleanEnvironment(),
            line => _ = int.TryParse(line, out _) && number.TrySetResult(line)
        );
        if (await Task.WhenAny(number.Task, Task.Delay(TimeSpan.FromSeconds(30), cancel)) == number.Task)
            return new VirtualDisplay(server, $":{await number.Task}", authority);
        await server.DisposeAsync();
        cancel.ThrowIfCancellationRequested();
        throw new RunFailedException($"Xvfb did not start: {server.LastLine}");
    }

    public void AddTo(Dictionary<string, string?> environment) =>
        (environment["DISPLAY"], environment["XAUTHORITY"]) = (display, authority);

    public async ValueTask DisposeAsync() => await server.FinishAsync(TimeSpan.FromSeconds(5));
}
