namespace Harness.Control.Esxi;

/// <summary>The test VMs of one ESXi host, which a reset has changed.</summary>
/// <param name="StateFile">Holds their <see cref="OriginalVms"/> until they are restored.</param>
internal sealed record ResetVms(string Host, string StateFile);
