using System.Security.Cryptography;
using Harness.Protocol;

namespace Harness.Launching.Processes;

/// <summary>An Xvfb for clients that need a display, on a launcher that has none.</summary>
internal sealed class VirtualDisplay(ChildProcess server, string display, string authority) : IAsyncDisposable
{
    // The shell ends Xvfb when its input closes, which also happens when the controller is killed.
    private const string UntilInputCloses = """Xvfb "$@" </dev/null & read -r _; kill $!; wait""";

    private static readonly TimeSpan StartLimit = TimeSpan.FromSeconds(30);
    private static readonly TimeSpan StopLimit = TimeSpan.FromSeconds(5);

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

        var authority = Path.Combine(setup.Scratch, "Xauthority");
        await File.WriteAllBytesAsync(authority, NewAuthorityEntry(), cancel);

        // With -displayfd, Xvfb takes a free display number, and prints it once it is ready.
        var number = new TaskCompletionSource<string>(TaskCreationOptions.RunContinuationsAsynchronously);
        void ReadNumber(string line)
        {
            if (int.TryParse(line, out _))
                number.TrySetResult(line);
        }

        string[] shell = ["sh", "-c", UntilInputCloses, "sh"];
        string[] access = ["-displayfd", "1", "-auth", authority, "-nolisten", "tcp"];
        string[] screen = ["-noreset", "-maxclients", "2048", "-screen", "0", $"{resolution}x24"];
        var server = ChildProcess.StartClient([.. shell, .. access, .. screen], setup.CleanEnvironment(), ReadNumber);

        var first = await Task.WhenAny(number.Task, Task.Delay(StartLimit, cancel));
        if (first == number.Task)
            return new VirtualDisplay(server, $":{await number.Task}", authority);

        await server.DisposeAsync();
        cancel.ThrowIfCancellationRequested();
        throw new RunFailedException($"Xvfb did not start: {server.LastLine}");
    }

    public void AddTo(Dictionary<string, string?> environment)
    {
        environment["DISPLAY"] = display;
        environment["XAUTHORITY"] = authority;
    }

    public async ValueTask DisposeAsync() => await server.FinishAsync(StopLimit);

    /// <summary>
    /// A cookie for any host and display number, so that other users of this machine cannot watch or type.
    /// </summary>
    private static byte[] NewAuthorityEntry()
    {
        const int CookieBytes = 16;

        // Each field of an entry follows its length, in two bytes with the high one first.
        static byte[] Field(ReadOnlySpan<byte> content) => [0, (byte)content.Length, .. content];

        byte[] familyWild = [0xFF, 0xFF];
        var anyHost = Field([]);
        var anyDisplay = Field([]);
        var protocol = Field("MIT-MAGIC-COOKIE-1"u8);
        var cookie = Field(RandomNumberGenerator.GetBytes(CookieBytes));
        return [.. familyWild, .. anyHost, .. anyDisplay, .. protocol, .. cookie];
    }
}
