namespace Harness.Tests.Monitoring;

public sealed class LoginVsiTests : ToolTest
{
    [Theory]
    [InlineData(0)]
    [InlineData(1)]
    public void The_Analyzer_gives_VSImax_and_baseline_with_or_without_a_header(int skippedLines)
    {
        var lines = TextOf("login-vsi.csv").Split('\n').Skip(skippedLines);

        var runs = RunsOf(Scratch.Write("synthetic.csv", string.Join('\n', lines)));

        Assert.Equal([143, 139, 148], runs.Select(run => ValueOf(run, "vsimax")));
        Assert.Equal([true, true, false], runs.Select(run => run.Capacity.Reached));
        Assert.Equal([812, 830, 798], runs.Select(run => ValueOf(run, "baseline")));
        Assert.All(runs, run => Assert.Equal(2, run.Given.Count));
    }

    [Theory]
    [InlineData("148,148,1799,150,148,")]
    [InlineData("148,148,1799,150,148,False")]
    [InlineData("148,148,1799,150,148,5/14/2026 9:53:00 AM")]
    [InlineData("0,0,1799,150,148,1/1/0001 12:00:00 AM")]
    public void A_VSImax_that_was_not_reached_is_a_lower_bound(string cells)
    {
        var reading = ReadingOf(RunsOf(Changed("login-vsi.csv", "0,0,1799,150,148,", cells))[2], "vsimax");

        Assert.True(reading.LowerBound);
        Assert.Equal(148, reading.Value);
    }

    [Fact]
    public void A_renamed_column_of_the_Analyzer_is_read_under_its_usual_name()
    {
        var file = Changed("login-vsi.csv", "TestName,", "Test,");
        var options = InUtc with { Renamed = [("Test", "TestName")] };

        var import = Assert.Single(Harness.Monitoring.Importing.Importer.Read([file], options));

        Assert.Equal(["rdsh_run_1", "rdsh_run_2", "rdsh_run_3"], import.Tests.Select(test => test.Name));
        Assert.Equal([143, 139, 148], import.Tests.Select(test => test.Readings[0].Value));
    }

    [Fact]
    public void Tests_with_other_names_are_other_configurations_unless_they_are_given_one_name()
    {
        var file = Changed("login-vsi.csv", "rdsh_run_3", "vdi_run_1");

        Assert.Equal(["rdsh", "vdi"], Open(file).Configurations.Select(each => each.Name));
        Assert.Contains(Open($"all={file}").Notes, note => note.Id == "tests-pooled");
    }

    [Fact]
    public void A_row_of_totals_is_no_run()
    {
        var file = Scratch.Write("synthetic.csv", TextOf("login-vsi.csv") + "Total,,2440,282,284,5443,510,506,\n");

        Assert.Equal(3, Open(file).Configurations.Sum(configuration => configuration.Valid.Count));
    }

    [Fact]
    public void A_line_that_is_no_result_is_counted() =>
        Assert.Contains("line 5", Message(ReadText(TextOf("login-vsi.csv") + "No data found\n"), "rows-skipped"));

    [Fact]
    public void Each_state_of_a_run_of_Login_Enterprise_is_read_for_what_it_is()
    {
        var study = Open(Synthetic("login-enterprise.json"));
        var runs = study.Configurations[0].Runs;

        Assert.Equal([140, 150, null], runs.Take(3).Select(run => run.Capacity.Sessions));
        Assert.True(runs[0].Capacity.Reached);
        Assert.False(runs[1].Capacity.Reached);
        Assert.Equal(["eux.score", "eux.best"], runs[2].Given.Select(reading => reading.Figure.Metric));
        Assert.Contains("aborted", runs[3].LeftOut);
        Assert.NotNull(Assert.Single(study.Notes, note => note.Id == "no-vsimax").Doubt);
    }

    [Fact]
    public void A_list_of_runs_with_a_page_missing_says_so()
    {
        var file = Read(Changed("login-enterprise.json", "\"totalCount\": 4", "\"totalCount\": 9"));

        Assert.Contains("5 runs", Message(file, "page-missing"));
    }

    [Theory]
    [InlineData(2, true)]
    [InlineData(500, false)]
    public void Raw_measurements_join_their_run_only_when_all_were_saved(int total, bool hasLogon)
    {
        Scratch.Write(
            "raw/run.json",
            """
            {"type": "LoadTest", "id": "r1", "testId": "t1", "state": "completed", "result": "completed",
             "vsiMax": {"maxSessions": 90, "state": "completed"}}
            """
        );
        Scratch.Write(
            "raw/measurements.json",
            $$"""
            {"totalCount": {{total}}, "offset": 0, "items": [
              {"measurementId": "total_login_time", "testRunId": "r1", "userSessionId": "a", "duration": 4000},
              {"measurementId": "total_login_time", "testRunId": "r1", "userSessionId": "b", "duration": 6000}]}
            """
        );

        var run = Assert.Single(RunsOf(Scratch["raw"]));

        double[] expected = hasLogon ? [90, 5000] : [90];
        Assert.Equal(expected, run.Given.Select(reading => reading.Value));
        Assert.Equal(!hasLogon, Ids(Read(Scratch["raw"])).Contains("page-missing"));
    }

    [Fact]
    public void An_empty_list_is_refused_in_words() =>
        Assert.Contains("no run of a load test", Refusal("""{"items": [], "totalCount": 0, "offset": 0}"""));
}
