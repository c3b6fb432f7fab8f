using Harness.Analysis;
using Harness.Protocol;
using Harness.Reporting;
using Harness.Tests.Analysis;

namespace Harness.Tests.Reporting;

public sealed class ExportFolderTests : IDisposable
{
    private readonly Scratch _scratch = new();
    private readonly Export _ofRun = Export.Of(RunAnalysis.Analyze(new SyntheticHold(3, Hours: 0.1).Make()));

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData("steps.csv", "step,owner\nbuy hosts,purchasing\n")]
    [InlineData("responses.csv", "active_sessions,response_ms\n1,800\n")]
    public void A_users_file_with_the_name_of_one_of_ours_is_not_replaced(string name, string text)
    {
        var mine = _scratch.Write(name, text);

        var refusal = Assert.Throws<BadInputException>(() => _ofRun.WriteCsv(_scratch.Root));

        Assert.Contains($"would replace {mine}", refusal.Message);
        Assert.Equal([text], Directory.GetFiles(_scratch.Root).Select(File.ReadAllText));
    }

    [Fact]
    public void An_export_takes_the_place_of_the_whole_earlier_one_and_of_nothing_else()
    {
        _ofRun.WriteCsv(_scratch.Root);
        Assert.Equal(_ofRun.CsvFiles(_scratch.Root).Order(), Export.EarlierCsvFiles(_scratch.Root).Order());
        _scratch.Write("results.csv", "configuration,capacity\nmine,80\n");
        var onlyResponses = new SyntheticHold(3, Hours: 0.1).Make() with
        {
            Timeline = null,
            Sessions = [],
            Steps = [],
            Samples = [],
        };

        Export.Of(RunAnalysis.Analyze(onlyResponses)).WriteCsv(_scratch.Root);

        Assert.Equal(
            ["responses.csv", "results.csv"],
            Directory.GetFiles(_scratch.Root).Select(Path.GetFileName).Order()
        );
    }
}
