using Harness.Analysis.Gating;
using Harness.Analysis.Trends;
using Harness.Control.Studies;
using Harness.Protocol;

namespace Harness.Tests.Control;

/// <summary>Months that must not pass, and some that must. Each follows five steady ones.</summary>
public sealed class HistoryGateTests : IDisposable
{
    private const string Steady = """
        configuration,date,capacity,logon_ms,valid
        gold-01,2026-01-15,100,9000,yes
        gold-02,2026-02-15,101,9100,yes
        gold-03,2026-03-15,99,8900,yes
        gold-04,2026-04-15,100,9050,yes
        gold-05,2026-05-15,102,8950,yes
        """;

    private static readonly HistoryOptions Usual = new(null, []) { Today = new(2027, 1, 1, 0, 0, 0, TimeSpan.Zero) };

    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData("gold-06,2026-06-15,100,9000,yes", "")]
    [InlineData("gold-06,2026-06-15,100,9000,no", "newest test")]
    [InlineData("gold-06,2026-06-15,100,9000,no|gold-06,2026-06-16,100,9000,yes", "")]
    [InlineData("gold-05,,50,9000,yes", "newest test")]
    [InlineData("gold-06,2026-06-15,0,9000,yes", "capacity")]
    [InlineData("gold-06,2026-06-15,100,,yes", "logon_ms")]
    [InlineData("gold-06,2026-06-15,>=200,9000,yes|gold-07,2026-07-15,>=150,9000,yes", "")]
    [InlineData("gold-06,2026-06-15,>=150,9000,yes|gold-06,2026-06-15,50,9000,yes", "capacity")]
    [InlineData("gold-06,2026-06-15,60,9000,yes|gold-05,2026-06-16,100,9000,yes", "capacity")]
    [InlineData("gold-06a,2026-06-15,100,9000,yes|gold-06b,2026-06-15,60,9000,yes", "capacity")]
    public void What_follows_is_judged(string rows, string failed) => Assert.Equal(failed, Failed(Read(rows), "worse"));

    [Fact]
    public void A_limit_holds_however_much_the_points_scatter()
    {
        var history = Read(
            "a,2026-06-15,100,5000,yes|b,2026-07-15,100,13000,yes|c,2026-08-15,100,7000,yes|d,2026-09-15,100,14000,yes"
        );

        Assert.Equal("", Failed(history, "worse"));
        Assert.Equal("logon_ms", Failed(history, "logon:0.2"));
    }

    [Theory]
    [InlineData("60,9000")]
    [InlineData("100,")]
    public void An_acceptance_outlasts_the_name_of_its_series(string figures)
    {
        var june = $"gold-06,2026-06-15,{figures},yes";
        var accepted = HistoryGates.ToAccept(Read(june), [], "Known").Single() with { Series = "gold-06" };

        var july = Read($"{june}|gold-07,2026-07-15,{figures},yes", Usual with { Accepted = [accepted] });

        Assert.Equal("", Failed(july, "worse"));
        Assert.Empty(july.Findings);
    }

    [Fact]
    public void A_date_in_the_future_is_refused() =>
        Assert.Contains("2062-06-15", Assert.Throws<BadInputException>(() => Read("x,2062-06-15,1,1,yes")).Message);

    [Fact]
    public void A_reference_that_lacks_a_figure_is_named()
    {
        var history = Read("gold-00,2025-12-15,,9000,yes", Usual with { Reference = "2025-12" });

        Assert.Contains("capacity", history.Findings.Single(each => each.Id == "reference-lacks-figure").Message);
    }

    [Fact]
    public void A_worse_figure_that_nothing_fails_on_is_not_called_passed()
    {
        var told = HistoryGates.Told(Read("gold-06,2026-06-15,60,9000,yes"));

        Assert.Equal([CheckResult.NotJudged, CheckResult.Passed], told.Select(check => check.Result));
    }

    private static string Failed(History history, string failOn)
    {
        var checks = HistoryGates.Of(history, FailOn.Parse(failOn));
        return string.Join(' ', checks.Where(check => check.Result == CheckResult.Failed).Select(check => check.Name));
    }

    private History Read(string rows, HistoryOptions? options = null)
    {
        var file = _scratch.Write("results.csv", $"{Steady}\n{rows.Replace('|', '\n')}");
        return HistoryAnalysis.Analyze("h", HistorySources.Open([file], new StudyOptions()), options ?? Usual);
    }
}
