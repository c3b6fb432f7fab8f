using System.Text;

namespace Harness.EndToEnd;

public sealed class TableOptionTests : ProductTest
{
    [Fact]
    public async Task Analyze_takes_renamed_columns_in_a_code_page()
    {
        var rows = File.ReadLines(Repository.PathOf("tests/cases/answers/clean.csv")).Skip(1);
        File.WriteAllLines(Scratch["r.csv"], rows.Prepend("active_sessions,Verzögerung"), Encoding.Latin1);
        string[] renamed = ["analyze", Scratch["r.csv"], "--column", "Verzögerung=response_ms"];

        var refused = await Harness(renamed).ExitsWith(2);
        var read = await Harness([.. renamed, "--encoding", "windows-1252"]).ExitsWith(0);

        Assert.Contains("--encoding", refused.Errors);
        Assert.StartsWith("The capacity is 80 sessions", read.Output);
    }
}
