using System.IO.Compression;
using Harness.Analysis.Comparisons;
using Harness.Control.Diagnosis;
using Harness.Protocol;

namespace Harness.Tests.Control;

public sealed class BundleTests : IDisposable
{
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void An_experiment_s_zip_has_its_own_logs_and_each_run_s_settings_logs_and_screenshots()
    {
        Copy("experiment/experiment.json", "experiment/01-LIGHT/run.db");
        _scratch.Write("experiment/logs/hooks.log", "restored");
        _scratch.Write("experiment/01-LIGHT/logs/clients.log", "no licence");
        _scratch.Write("experiment/01-LIGHT/screenshots/01-session-1.png", "picture");
        _scratch.Write("experiment/01-LIGHT/passwords.txt", "not ours to send");
        File.CreateSymbolicLink(_scratch["experiment/logs/link.log"], _scratch["experiment/01-LIGHT/passwords.txt"]);

        var zip = Zip("experiment", hideNames: false);

        Assert.Equal(
            [
                "about.txt",
                "experiment/01-LIGHT/logs/clients.log",
                "experiment/01-LIGHT/run.txt",
                "experiment/01-LIGHT/screenshots/01-session-1.png",
                "experiment/experiment.json",
                "experiment/logs/hooks.log",
            ],
            zip.Keys
        );
        Assert.Contains($"vdi-harness {Product.Version}", zip["about.txt"]);
        Assert.Contains("  ramp.sessions: ", zip["experiment/01-LIGHT/run.txt"]);
    }

    [Fact]
    public void A_dwell_that_got_no_further_than_its_guess_gives_the_logs_of_that_ramp()
    {
        _scratch.Write("run/earlier/guess/logs/controller.log", "no licence");

        Assert.Equal("no licence", Zip("run", hideNames: false)["run/earlier/guess/logs/controller.log"]);
    }

    [Fact]
    public void A_damaged_run_still_gives_its_logs_and_says_what_is_missing()
    {
        _scratch.Write("run/run.db", "this is no database at all");
        _scratch.Write("run/logs/controller.log", "the disk is full");

        var zip = Zip("run", hideNames: false);

        Assert.Equal("the disk is full", zip["run/logs/controller.log"]);
        Assert.Contains("Left out: The settings and facts of run: ", zip["about.txt"]);
    }

    [Fact]
    public void With_hidden_names_a_user_has_one_alias_throughout_and_screenshots_are_left_out()
    {
        Copy("run/run.db");
        _scratch.Write("run/logs/clients.log", "The session of user002 failed");
        _scratch.Write("run/screenshots/01-session-1.png", "picture");

        var zip = Zip("run", hideNames: true);

        Assert.Equal("The session of user-2 failed", zip["run/logs/clients.log"]);
        Assert.Contains("  2 user-2 on machine-", zip["run/run.txt"]);
        Assert.DoesNotContain("user00", string.Concat(zip.Values));
        Assert.DoesNotContain(zip.Keys, name => name.EndsWith(".png", StringComparison.Ordinal));
        Assert.Contains("Left out: 1 screenshot", zip["about.txt"]);
    }

    [Theory]
    [InlineData(@"The logon of CONTOSO\jmueller failed", @"The logon of word-1\word-2 failed")]
    [InlineData("host-01.lab.local:3389 and host-01.lab.local", "word-1:3389 and word-1")]
    [InlineData("from 10.20.30.40, fd00:12::1 or 00:50:56:12:34:56", "from word-1, word-2 or word-3")]
    [InlineData("as müller@corp.example, S-1-5-21-11-22-33-1001 or 4711007", "as word-1@word-2, word-3 or word-4")]
    [InlineData("   at Harness.Rig.Open(String a) in /home/kim/Rig.cs:line 3", "   at Harness.Rig.Open")]
    public void Names_that_no_run_knows_are_hidden_too(string line, string expected) =>
        Assert.Equal(expected, new TextAnonymizer(new Anonymity()).Hide(line));

    [Fact]
    public void Times_error_codes_and_the_program_s_own_words_stay()
    {
        const string Log = """
            2026-01-02T03:04:05.006Z warn  the client exited with code -1073741819: ERRCONNECT_LOGON_FAILURE 0x00020014
                System.IO.IOException: Connection refused, no agent checked in within 2.5 s (timeouts.logoff)
            """;

        var hidden = new TextAnonymizer(new Anonymity()).Hide(Log);

        Assert.Equal(Log, hidden);
    }

    [Fact]
    public void A_folder_that_is_no_run_is_refused() =>
        Assert.Contains(
            "is not a run or an experiment",
            Assert.Throws<BadInputException>(() => Bundle.Collect(_scratch.Root, hideNames: false)).Message
        );

    private void Copy(params string[] files)
    {
        foreach (var file in files)
            File.Copy(Repository.PathOf($"tests/compatibility/1/{file}"), _scratch.Write(file, ""), overwrite: true);
    }

    private Dictionary<string, string> Zip(string folder, bool hideNames)
    {
        Bundle.Collect(_scratch[folder], hideNames).Write(_scratch["out.zip"]);
        using var zip = ZipFile.OpenRead(_scratch["out.zip"]);
        return zip.Entries.ToDictionary(entry => entry.FullName, entry => new StreamReader(entry.Open()).ReadToEnd());
    }
}
