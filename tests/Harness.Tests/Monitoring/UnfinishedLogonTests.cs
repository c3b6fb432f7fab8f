using CsCheck;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Control.Studies;
using Harness.Reporting.Pages;

namespace Harness.Tests.Monitoring;

public sealed class UnfinishedLogonTests : ImportTest
{
    private static readonly DateTimeOffset Morning = new(2026, 3, 31, 8, 0, 0, default);
    private static readonly SyntheticLogon Sound = new(1, 2, Morning);
    private static readonly SyntheticLogon Hung = new(2, 3, Morning.AddMinutes(1));

    [Fact]
    public void A_logon_that_hangs_is_a_lower_bound_that_warns_and_lowers_no_mean()
    {
        var file = Read(Case("events-unfinished-logon.xml"));
        var shell = PhaseFigures.Of(file.Logons).Single(phase => phase.Name == PhaseNames.Shell);

        Assert.Equal([(9000, false), (3300.0, true)], file.Logons.Select(logon => (logon.TotalMs, logon.Unfinished)));
        Assert.Equal((9000, 5900), (file.LogonMs!.Mean, shell.Ms.Mean));
        Assert.StartsWith(
            @"1 of 2 logons never finished: LAB\vdi002 in shell (at least 3,300 ms).",
            Message(file, "logons-unfinished")
        );
    }

    [Theory]
    [InlineData(2, PhaseNames.UserProfile)]
    [InlineData(8001, PhaseNames.GroupPolicy)]
    [InlineData(5018, PhaseNames.Scripts)]
    [InlineData(62171, PhaseNames.Shell)]
    public void A_logon_may_hang_in_any_phase(int endEvent, string phase)
    {
        var file = ReadText(string.Concat(Sound.Events().Concat(Until(Hung, endEvent))));

        Assert.Equal(Sound.TotalMs, file.LogonMs!.Mean);
        Assert.Equal(Sound.TotalMs, PhaseFigures.Of(file.Logons).Sum(each => each.OwnMs), 6);
        Assert.Contains($@"LAB\vdi002 in {phase} ", Message(file, "logons-unfinished"));
        Assert.Equal(["logons-unfinished"], Ids(file));
    }

    [Fact]
    public void A_logon_that_hangs_in_FSLogix_is_named_by_its_SID()
    {
        var file = ReadText(string.Concat(Sound.Events().Concat(Until(Hung, 812))));

        Assert.Contains("1 logon were read and not used: S-1-5-21-11-22-33-1002.", Message(file, "logons-incomplete"));
    }

    [Fact]
    public void A_bound_above_the_mean_raises_it()
    {
        var slow = Hung with { Slowdown = 10 };

        var file = ReadText(string.Concat(Sound.Events().Concat(Until(slow, 62171))));

        Assert.Equal((Sound.TotalMs + slow.TotalMs - slow.ShellMs + 100) / 2.0, file.LogonMs!.Mean);
    }

    [Fact]
    public void No_further_unfinished_logon_lowers_the_mean() =>
        Gen.Select(Gen.Int[1, 1000].Array[1, 5], Gen.Int[1, 3000].Array[1, 6])
            .Check(made =>
            {
                static Logon Of(int ms, bool unfinished) =>
                    new("u", null, null, null, ms, []) { Unfinished = unfinished };
                var (finished, bounds) = made;
                var logons = finished.Select(ms => Of(ms, false)).Concat(bounds.Select(ms => Of(ms, true))).ToList();

                var with = ImportSet.Empty.WholeLogonMs(logons)!.Mean;

                Assert.True(with >= ImportSet.Empty.WholeLogonMs(logons.SkipLast(1))!.Mean - 1e-9);
                Assert.True(with >= finished.Average() - 1e-9);
            });

    [Theory]
    [InlineData(false, "vdi002")]
    [InlineData(true, "user-")]
    public void A_side_whose_logons_all_hang_is_not_the_faster_one(bool hideNames, string name)
    {
        string[] sides =
        [
            Scratch.Write("before.xml", string.Concat(Sound.Events())),
            Scratch.Write("after.xml", string.Concat(Until(Hung, 8001))),
        ];

        var comparison = StudyAnalysis.Compare(StudySource.Open(sides, new() { HideNames = hideNames }));

        Assert.DoesNotContain(comparison.Comparisons, figure =>
            figure is { Metric: "logon" or "logon.group-policy", Ratio: not null }
        );
        Assert.Contains(", 1 of 1 logon never finished, so", ImportPage.Of(comparison).Answer);
        var finding = Assert.Single(comparison.Findings, each => each.Id == "logons-unfinished");
        Assert.Contains(name, finding.Message);
        Assert.Equal(!hideNames, finding.Message.Contains("vdi002", StringComparison.OrdinalIgnoreCase));
    }

    private static IEnumerable<string> Until(SyntheticLogon logon, int id) =>
        logon.Events().TakeWhile(xml => !xml.Contains($"<EventID>{id}<"));
}
