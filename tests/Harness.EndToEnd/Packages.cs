using System.IO.Compression;
using Harness.Protocol;

namespace Harness.EndToEnd;

[CollectionDefinition(TestQueues.Packages)]
public sealed class PackageUsers : ICollectionFixture<Packages>;

/// <summary>The packages, published at their first use, and two Wines to run the Windows one.</summary>
public sealed class Packages : IAsyncDisposable
{
    private readonly string _root = Directory.CreateTempSubdirectory("vdi-packages-").FullName;
    private Task<string>? _published,
        _onWine,
        _badApp;

    internal List<WineSession> Sessions { get; } = [];

    public Task<string> Published() => _published ??= PublishAsync();

    public async Task<string> Zip(string name, string runtime) =>
        $"{await Published()}/{name}-{Product.Version}-{runtime}.zip";

    /// <returns>The folder of the Windows package.</returns>
    public Task<string> OnWine() => _onWine ??= BootAsync();

    /// <returns>The folder of the badly behaved application, built for Windows.</returns>
    public Task<string> BadApp() => _badApp ??= PublishBadAppAsync();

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
        ProductTest.Needs("zip", "unzip", "chromium");
        using var publish = new TestProcess(
            [Repository.PathOf("tools/publish.sh"), $"{_root}/packages"],
            ("MSBUILDDISABLENODEREUSE", "1")
        );
        await publish.ExitsWith(0, TimeSpan.FromMinutes(12));
        return $"{_root}/packages";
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
            "-nodeReuse:false",
            "--artifacts-path",
            $"{_root}/bad-app-build",
            "--output",
            $"{_root}/bad-app",
            "-p:RunAnalyzers=false"
        );
        return $"{_root}/bad-app";
    }

    private async Task<string> BootAsync()
    {
        ProductTest.Needs("Xvfb");
        ZipFile.ExtractToDirectory(await Zip("vdi-harness", "win-x64"), _root);
        Sessions.AddRange([new($"{_root}/session1"), new($"{_root}/session2")]);
        foreach (var session in Sessions)
            await session.BootAsync();
        return $"{_root}/vdi-harness";
    }
}
