namespace Harness.Workloads.Scripts;

/// <summary>What a script needs from the loop around it.</summary>
/// <param name="Think">Pauses as a think step does, with the probe if that is due.</param>
internal sealed record ScriptContext(Action<TimeSpan, CancellationToken> Think, CancellationToken LogOff);
