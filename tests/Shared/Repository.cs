namespace Harness.Testing;

internal static class Repository
{
    private static readonly string Root = FindRoot(new DirectoryInfo(AppContext.BaseDirectory));

    public static string PathOf(string relative) => Path.Combine(Root, relative);

    /// <summary>
    /// A real file from another tool. Most may not be redistributed, so they are read where they lie.
    /// </summary>
    public static string Sample(string relative)
    {
        var path = Path.Combine(
            Environment.GetEnvironmentVariable("VDI_HARNESS_SAMPLES") ?? PathOf("../shared/samples"),
            relative
        );
        Require(File.Exists(path), $"the sample file {relative} (see VDI_HARNESS_SAMPLES)");
        return path;
    }

    /// <summary>Skips the test without it, except in CI, where nothing may be skipped.</summary>
    public static void Require(bool present, string what)
    {
        Assert.False(!present && Environment.GetEnvironmentVariable("CI") is { Length: > 0 }, $"CI lacks {what}.");
        Assert.SkipUnless(present, $"This test needs {what}.");
    }

    private static string FindRoot(DirectoryInfo folder) =>
        File.Exists(Path.Combine(folder.FullName, "Harness.sln")) ? folder.FullName : FindRoot(folder.Parent!);
}
