using System.Text;
using System.Text.Json;
using Harness.Logging;

namespace Harness.Tests.Logging;

public sealed class LogTests : IDisposable
{
    private readonly Scratch _scratch = new();
    private readonly LogWriter _writer = new();
    private readonly List<string> _shown = [];
    private readonly FileLogger _log;

    public LogTests()
    {
        _writer.Begin(CommandFolder, _shown.Add);
        _log = new FileLogger("hooks", _writer);
    }

    private string CommandFolder => _scratch["commands/20260102-030405-006-run"];

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void Each_run_of_an_experiment_gets_what_prepared_it_and_nothing_of_the_run_before()
    {
        _writer.Enter(_scratch["ab"], isRun: false);
        _log.Info("apply a");
        _writer.Enter(_scratch["ab/01"], isRun: true);
        _log.Info("ramp a");
        _writer.Enter(_scratch["ab"], isRun: false);
        _log.Info("apply b");
        _writer.Enter(_scratch["ab/02"], isRun: true);
        _writer.Enter(_scratch["ab"], isRun: false);
        _log.Info("restore");

        Assert.Equal(["apply a", "ramp a"], Messages(_scratch["ab/01/logs"]));
        Assert.Equal(["apply b"], Messages(_scratch["ab/02/logs"]));
        Assert.Equal(["apply a", "apply b", "restore"], Messages(_scratch["ab/logs"]));
        Assert.Equal(_scratch["ab"], CommandLogs.ResultFolderOf(CommandFolder));
    }

    [Fact]
    public void A_log_that_never_ends_keeps_its_last_lines_in_two_files()
    {
        for (var line = 1; line <= 700; line++)
            _log.Info($"{line} {new string('x', FileLogger.LongestMessage + 1000)}");

        var files = new DirectoryInfo(CommandFolder).GetFiles();
        Assert.Equal(["hooks.log", "hooks.old.log"], files.Select(file => file.Name).Order());
        Assert.All(files, file =>
            Assert.InRange(file.Length, 1, LogWriter.MostFileBytes + FileLogger.LongestMessage + 99)
        );
        Assert.StartsWith("700 x", Messages(CommandFolder)[^1]);
    }

    [Fact]
    public void Only_the_latest_twenty_commands_are_kept_and_nothing_else_is_removed()
    {
        for (var day = 1; day <= 25; day++)
            _scratch.Write($"commands/202512{day:00}-000000-000-check/controller.log", "");
        _scratch.Write("commands/mine/notes.txt", "");

        _log.Info("begun");

        var kept = Directory.GetDirectories(_scratch["commands"]).Select(Path.GetFileName).Order().ToList();
        Assert.Equal(21, kept.Count);
        Assert.Equal(("20251207-000000-000-check", "mine"), (kept[0], kept[^1]));
    }

    [Fact]
    public void A_log_that_cannot_be_written_is_still_shown_and_stops_nothing()
    {
        _writer.Enter(_scratch.Write("a-file", ""), isRun: true);

        _log.Warn("the disk is full");

        Assert.EndsWith("Z warn  the disk is full", Assert.Single(_shown));
    }

    [Fact]
    public void Foreign_text_cannot_pass_for_a_line_of_the_log_or_steer_a_terminal()
    {
        _log.Info("one\r2026-01-01T00:00:00.000Z info  \u001b[2Jtwo");

        var lines = File.ReadAllLines(Path.Combine(CommandFolder, "hooks.log"));
        Assert.Equal("    2026-01-01T00:00:00.000Z info   [2Jtwo", lines[1]);
    }

    [Fact]
    public void No_spelling_of_a_secret_is_written_though_it_is_in_an_exception_or_where_a_message_is_cut()
    {
        const string Letters = "abcXYZ019 &<>\"'\\/+%=é€";
        var random = new Random(15);
        for (var round = 0; round < 100; round++)
        {
            var secret = $"q{new string(random.GetItems(Letters.AsSpan(), 12))}q";
            Secrets.Add(secret);
            var base64 = Convert.ToBase64String(Encoding.UTF8.GetBytes(secret));
            var echo = $"{secret} {Uri.EscapeDataString(secret)} {JsonSerializer.Serialize(secret)} {base64}";

            _log.Fault(new IOException(echo), "failed");
            _log.Info(new string('x', FileLogger.LongestMessage - 5) + secret);

            Assert.EndsWith("IOException: *** *** \"***\" ***", _shown[^2]);
            Assert.EndsWith("x***", _shown[^1]);
        }
    }

    private static List<string> Messages(string folder) =>
        [.. File.ReadLines(Path.Combine(folder, "hooks.log")).Select(line => line.Split(" info  ")[1])];
}
