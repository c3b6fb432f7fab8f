namespace Harness.Control.Esxi;

/// <param name="StateFile">Holds their <see cref="OriginalVms"/> until they are restored.</param>
internal sealed record ResetVms(string Host, string StateFile);
