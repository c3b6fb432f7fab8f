using System.IO.Compression;

namespace Harness.EndToEnd;

/// <summary>Two Wine sessions, and the Windows programs that run in them. Each is made at its first use.</summary>
public sealed class WineHost(Packages packages) : IAsyncDisposable
{
    private readonly string _root = Directory.CreateTempSubdirectory("vdi-wine-").FullName;
    private Task<string>? _installed;
    private Task<string>? _badApp;

    internal List<WineSession> Sessions { get; } = [];

    /// <returns>The folder of the Windows package.</returns>
    public Task<string> Installed() => _installed ??= InstallAsync();

    /// <returns>The folder of the badly behaved application, built for Windows.</returns>
    public Task<string> BadApp() => _badApp ??= PublishBadAppAsync();

    /// <returns>What the command prints in each session.</returns>
    public async Task<string> OutputOf(params string[] command) =>
        string.Concat(await Task.WhenAll(Sessions.Select(session => session.OutputOf(command))));

    public async ValueTask DisposeAsync()
    {
        foreach (var session in Sessions)
            await session.DisposeAsync();
        Directory.Delete(_root, recursive: true);
    }

    private async Task<string> InstallAsync()
    {
        ProductTest.Needs("Xvfb");
        var zip = packages.Zip("vdi-harness", "win-x64");
        Sessions.AddRange([new($"{_root}/session1"), new($"{_root}/session2")]);
        foreach (var session in Sessions)
            await session.BootAsync();
        ZipFile.ExtractToDirectory(await zip, _root);
        return $"{_root}/vdi-harness";
    }

    private async Task<string> PublishBadAppAsync()
    {
        await TestProcess.OutputOf(
            "dotnet",
            "publish",
            Repository.PathOf("tests/Harness.BadApp"),
            "--runtime",
            "win-x64",
            "--self-contained",
            "-maxCpuCount:1",
            "--artifacts-path",
            $"{_root}/bad-app-build",
            "--output",
            $"{_root}/bad-app",
            "-p:RunAnalyzers=false"
        );
        return $"{_root}/bad-app";
    }
}
