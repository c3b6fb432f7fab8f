using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Microsoft.Data.Sqlite;

namespace Harness.Tests.Control;

/// <summary>A fault of our own is blamed neither on the disk nor on the file.</summary>
public sealed class StoreFaultTests : IDisposable
{
    private readonly Scratch _scratch = new();
    private readonly List<Exception> _bugs = [];
    private readonly RunWriter _store;

    public StoreFaultTests()
    {
        var scenario = ScenarioFile.Load(Repository.PathOf("scenarios/quickstart.yaml"), []).Scenario;
        _store = RunWriter.Create(_scratch.Root, scenario, DateTimeOffset.UnixEpoch, "", [], _bugs.Add);
    }

    public void Dispose()
    {
        _store.Dispose();
        _scratch.Dispose();
    }

    [Theory]
    [InlineData(double.NaN, "launcher", typeof(InvalidOperationException))]
    [InlineData(0, null, typeof(SqliteException))]
    public void A_wrong_write_is_rolled_back_whole_and_the_next_is_stored(double dueMs, string? launcher, Type bug)
    {
        var isStored = _store.InTransaction(() =>
        {
            _store.Save(new Session(1, "ann", "launcher", 0, 0));
            _store.Save(new Session(2, "bob", launcher!, dueMs, 0));
        });
        _store.Note(Finding.Info("later", "It goes on.", ""));

        var run = RunReader.Read(_scratch.Root);
        Assert.Equal((false, null), (isStored, _store.DiskFailure()));
        Assert.Empty(run.Sessions);
        Assert.Equal("later", Assert.Single(run.Notes).Id);
        Assert.IsType(bug, Assert.Single(_bugs));
        Assert.Throws(bug, _store.ThrowIfFaulted);
    }

    [Fact]
    public void A_full_disk_is_no_bug_and_nothing_is_written_after_it()
    {
        _store.InTransaction(() => throw new SqliteException("database or disk is full", 13));

        Assert.False(_store.SaveAgent(1, AgentRole.Monitor, null, "rdsh01", 0));
        Assert.Empty(_bugs);
        Assert.EndsWith("Free some space there.", Assert.Throws<RunFailedException>(_store.ThrowIfFaulted).Message);
    }

    [Fact]
    public void A_task_that_outlives_the_run_writes_nothing_and_does_not_fail()
    {
        _store.Dispose();

        Assert.False(_store.SaveAgent(1, AgentRole.Monitor, null, "rdsh01", 0));
        Assert.Empty(_bugs);
    }

    [Fact]
    public void A_fault_in_putting_a_run_together_is_not_called_damage() =>
        Assert.Throws<KeyNotFoundException>(() =>
            RunReader.Open<int>(_scratch.Root, _ => throw new KeyNotFoundException())
        );

    [Theory]
    [InlineData("DELETE FROM run WHERE key = 'timeline'")]
    [InlineData("INSERT INTO events VALUES (9, 0, 0, 'ready', NULL, 0, 'ok', NULL)")]
    [InlineData("INSERT INTO notes VALUES ('a', 'grave', '', '')")]
    public void A_row_that_is_missing_or_makes_no_sense_is_damage(string change)
    {
        using (var db = RunFormat.Open(_scratch.Root, SqliteOpenMode.ReadWrite))
            db.Execute(change);

        Assert.Contains("is damaged", Assert.Throws<BadInputException>(() => RunReader.Read(_scratch.Root)).Message);
    }
}
