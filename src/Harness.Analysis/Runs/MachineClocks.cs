namespace Harness.Analysis.Runs;

/// <summary>Puts machines' times of day on a run's timeline.</summary>
internal sealed class MachineClocks(Run run)
{
    private readonly Dictionary<string, double> _offsets = [];

    /// <summary>How far a machine's time of day is ahead of the controller's; 0 when that is not known.</summary>
    public double OffsetOf(string? machine)
    {
        if (machine is null)
            return 0;
        if (_offsets.TryGetValue(machine, out var known))
            return known;

        var found = run.Machines.FirstOrDefault(each => Names.SameMachine(each.Name, machine));
        var offsetMs = found?.ClockOffsetMs ?? 0;
        _offsets[machine] = offsetMs;
        return offsetMs;
    }

    /// <param name="machine">Whose clock gave that time, unless it is the controller's.</param>
    public double MsAt(DateTimeOffset time, string? machine = null) =>
        (time - run.Started!.Value).TotalMilliseconds - OffsetOf(machine);
}
