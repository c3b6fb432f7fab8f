using Harness.Analysis.Comparisons;
using Harness.Control.Studies;

namespace Harness.Tests.Control;

public sealed class JoinedRunTests : IDisposable
{
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void Two_months_that_began_alike_are_six_runs()
    {
        var cases = Repository.PathOf("tests/cases/answers");

        var study = StudySource.Open([$"{cases}/jan.csv", $"{cases}/feb.csv"], new StudyOptions());

        Assert.Equal(["1", "2", "3", "1 (feb)", "2 (feb)", "3 (feb)"], Names(study));
        Assert.Empty(study.Notes);
    }

    [Theory]
    [InlineData("capacity", "120 118 125", "119 118 121", 6)]
    [InlineData("capacity", "120 118 125", "120", 4)]
    [InlineData("capacity", "120 118 125", "120 118 125", 3)]
    [InlineData("capacity", "120 118", "120 118 125 122", 4)]
    [InlineData("capacity", "120", "120", 1)]
    [InlineData("capacity,date", "120,2026-01-05 118,2026-01-06", "120,2026-02-05 118,2026-02-06", 4)]
    [InlineData("capacity,date", "120,2026-01-05 118,2026-01-06", "120,2026-01-05 125,2026-02-06", 3)]
    [InlineData("capacity,baseline,logon", "120,801,9.5 118,790,9", "120,801,9.5 125,795,8", 3)]
    public void A_row_counts_once_only_when_it_is_clearly_a_copy(
        string columns,
        string first,
        string second,
        int runs
    ) => Assert.Equal(runs, Names(Open(columns, first, second)).Count);

    [Fact]
    public void A_copy_says_of_what() =>
        Assert.Equal(
            "it holds the same data as 2 in may",
            Open("capacity", "120 118", "120 118").Configurations[0].Runs[3].LeftOut
        );

    [Fact]
    public void Files_that_mostly_agree_are_counted_with_a_warning()
    {
        var study = Open("capacity", "120 118 125", "120 118 126");

        Assert.Equal(6, Names(study).Count);
        Assert.StartsWith(
            "2 runs of june have the same names and figures in may: 1, 2.",
            Assert.Single(study.Notes).Message
        );
    }

    private static List<string> Names(Study study) => [.. study.Configurations[0].Valid.Select(run => run.Name)];

    private Study Open(string columns, string first, string second)
    {
        string Write(string name, string runs)
        {
            var rows = runs.Split(' ').Select((cells, i) => $"a,{i + 1},{cells}\n");
            return _scratch.Write(name, $"configuration,run,{columns}\n{string.Concat(rows)}");
        }

        return StudySource.Open([Write("may.csv", first), Write("june.csv", second)], new StudyOptions());
    }
}
