using Harness.Analysis.Results;
using Harness.Control.Scenarios;
using Harness.Logging;

namespace Harness.Control.Experiments;

/// <summary>
/// The time that an experiment has used, across resumes. The time in which no controller ran it is not counted.
/// </summary>
internal sealed class ExperimentClock : IAsyncDisposable
{
    /// <summary>A kill loses no more than this of the time used.</summary>
    internal static readonly TimeSpan SaveEvery = TimeSpan.FromSeconds(5);

    private readonly ExperimentFolder _folder;
    private readonly TimeSpan _usedBefore;
    private readonly long _began;
    private readonly ITimer? _saving;

    public ExperimentClock(Plan plan, ExperimentFolder folder, TimeProvider time)
    {
        _folder = folder;
        _usedBefore = folder.Journal.Used;
        var isSimulated = plan.Variants.All(variant => variant.Scenario.IsSimulated);
        Time = isSimulated ? new VirtualTime(time.GetUtcNow() + _usedBefore) : time;
        _began = Time.GetTimestamp();
        if (plan.IsAutomatic && !isSimulated && !folder.Journal.IsFinished)
            _saving = time.CreateTimer(_ => TrySave(), state: null, SaveEvery, SaveEvery);
    }

    /// <summary>The real time, or a virtual one when the experiment runs on the model.</summary>
    public TimeProvider Time { get; }

    public TimeSpan Used => _usedBefore + Time.GetElapsedTime(_began);

    /// <summary>
    /// On the model, lets the run and the reset after it pass. The last reset stands for the restore.
    /// </summary>
    public void PassSimulated(RunResult result, Scenario scenario)
    {
        if (Time is not VirtualTime time)
            return;

        time.Advance(TimeSpan.FromMilliseconds(result.Run.Timeline?.EndMs ?? 0));
        time.Advance(scenario.Model?.Reset ?? TimeSpan.Zero);
    }

    public async ValueTask DisposeAsync()
    {
        if (_saving is null)
            return;

        await _saving.DisposeAsync();
        TrySave();
    }

    private void TrySave()
    {
        try
        {
            _folder.Update(journal => journal with { Used = Used });
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            Logs.Controller.Warn($"The time that the experiment has used could not be saved. {error.Message}");
        }
    }

    private sealed class VirtualTime(DateTimeOffset start) : TimeProvider
    {
        private TimeSpan _passed;

        public override long TimestampFrequency => TimeSpan.TicksPerSecond;

        public override long GetTimestamp() => _passed.Ticks;

        public override DateTimeOffset GetUtcNow() => start + _passed;

        public void Advance(TimeSpan time) => _passed += time;
    }
}
