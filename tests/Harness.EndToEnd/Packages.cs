using Harness.Protocol;

namespace Harness.EndToEnd;

/// <summary>The packages, which are published once, at their first use.</summary>
public sealed class Packages : IDisposable
{
    private readonly string _folder = Directory.CreateTempSubdirectory("vdi-packages-").FullName;
    private readonly Lazy<Task<string>> _published;

    public Packages() => _published = new(PublishAsync);

    /// <returns>Their folder.</returns>
    public Task<string> Published()
    {
        ProductTest.Needs("zip", "unzip", "chromium");
        return _published.Value;
    }

    public async Task<string> Zip(string name, string runtime) =>
        $"{await Published()}/{name}-{Product.Version}-{runtime}.zip";

    public void Dispose() => Directory.Delete(_folder, recursive: true);

    private async Task<string> PublishAsync()
    {
        using var publish = new TestProcess(
            [Repository.PathOf("tools/publish.sh"), _folder],
            ("MSBUILDDISABLENODEREUSE", "1"),
            // A second MSBuild process doubles the CPU time of a small build, and other tests need that core.
            ("DOTNET_PROCESSOR_COUNT", "1")
        );
        await publish.ExitsWith(0, TimeSpan.FromMinutes(15));
        return _folder;
    }
}
