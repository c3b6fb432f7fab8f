namespace Harness.Analysis.Runs;

/// <summary>Puts machines' times of day on a run's timeline.</summary>
internal sealed class RunTime(Run run)
{
    private readonly Dictionary<string, double> _offsets = [];

    /// <summary>How far a machine's time of day is ahead of the controller's; 0 when that is not known.</summary>
    public double OffsetOf(string? machine) =>
        machine is null ? 0
        : _offsets.TryGetValue(machine, out var known) ? known
        : _offsets[machine] = run.Machines.FirstOrDefault(each => Names.SameMachine(each.Name, machine))?.ClockOffsetMs
            ?? 0;

    /// <param name="machine">Whose clock gave that time, unless it is the controller's.</param>
    public double MsAt(DateTimeOffset time, string? machine = null) =>
        (time - run.Started!.Value).TotalMilliseconds - OffsetOf(machine);
}
