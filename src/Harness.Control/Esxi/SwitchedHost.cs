namespace Harness.Control.Esxi;

/// <summary>An ESXi host whose scheduler was switched.</summary>
/// <param name="StateFile">Holds its <see cref="OriginalState"/> for as long as it is switched.</param>
internal sealed record SwitchedHost(string Name, string StateFile);
