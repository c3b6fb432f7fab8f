using System.Runtime.Versioning;
using Harness.Protocol.Files;

namespace Harness.Tests.Reporting;

public sealed class WholeFileTests : IDisposable
{
    private const int ENOSPC = 28;

    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void No_file_is_replaced_or_removed_until_all_are_written()
    {
        var first = _scratch.Write("first.csv", "earlier");
        var second = _scratch.Write("second.csv", "earlier");
        var outdated = _scratch.Write("third.csv", "earlier");
        var tooLarge = new FileContent(second, stream =>
        {
            stream.Write("half"u8);
            throw new IOException("No space left on device", ENOSPC);
        });

        var error = Assert.Throws<IOException>(() =>
            WholeFile.WriteAll([FileContent.Of(first, "new"), tooLarge], [outdated])
        );

        Assert.StartsWith($"{second} could not be written. The disk is full.", error.Message);
        Assert.Equal(["earlier", "earlier", "earlier"], Directory.GetFiles(_scratch.Root).Select(File.ReadAllText));
    }

    [Fact]
    public void A_folder_in_the_files_place_is_named()
    {
        var folder = Directory.CreateDirectory(_scratch["report.html"]).FullName;
        Assert.Contains("It is a folder.", Assert.Throws<IOException>(() => WholeFile.Write(folder, "new")).Message);
    }

    [Fact]
    public void A_file_that_another_program_holds_is_left_as_it_was()
    {
        var file = _scratch.Write("data.xlsx", "earlier");
        using (File.Open(file, FileMode.Open, FileAccess.ReadWrite, FileShare.None))
            Assert.Contains(
                "open in another program",
                Assert.Throws<IOException>(() => WholeFile.Write(file, "new")).Message
            );

        Assert.Equal("earlier", File.ReadAllText(file));
    }

    [Fact]
    [UnsupportedOSPlatform("windows")]
    public void A_link_stays_a_link_and_a_private_file_stays_private()
    {
        Assert.SkipWhen(OperatingSystem.IsWindows(), "Windows has no file modes.");
        const UnixFileMode Private = UnixFileMode.UserRead | UnixFileMode.UserWrite;
        var real = _scratch.Write("share/report.html", "earlier");
        File.SetUnixFileMode(real, Private);
        File.CreateSymbolicLink(_scratch["latest.html"], "share/report.html");

        WholeFile.Write(_scratch["latest.html"], "new");

        Assert.Equal("new", File.ReadAllText(real));
        Assert.Equal(Private, File.GetUnixFileMode(real));
        Assert.NotNull(new FileInfo(_scratch["latest.html"]).LinkTarget);
    }
}
