using System.Runtime.Versioning;
using Harness.Protocol.Workloads;
using Microsoft.Win32;

namespace Harness.Workloads;

/// <summary>A registry key that nobody else has, and that is removed afterwards.</summary>
[SupportedOSPlatform("windows")]
internal sealed class TemporaryRegistryKey(RegistryKey hive) : IDisposable
{
    private readonly string _path = $@"Software\vdi-harness-{Guid.NewGuid():N}";
    private int _round;

    public void Do(RegistryWork work, int values, CancellationToken cancel)
    {
        if (work == RegistryWork.Delete)
        {
            Dispose();
            return;
        }

        using var key = work == RegistryWork.Create ? hive.CreateSubKey(_path) : hive.OpenSubKey(_path);
        if (key is null || (work != RegistryWork.Create && key.ValueCount < values))
            throw new InvalidOperationException($"no earlier registry step has created {values} values");

        // Windows skips a write that changes nothing.
        _round++;
        var text = $"A setting of round {_round}";
        var names =
            work == RegistryWork.Enumerate
                ? key.GetValueNames()
                : Enumerable.Range(0, values).Select(number => $"Value{number}");
        foreach (var name in names)
        {
            cancel.ThrowIfCancellationRequested();
            if (work == RegistryWork.Create)
                key.SetValue(name, text);
            else if (key.GetValue(name) is not string)
                throw new InvalidOperationException($"the registry value {name} is missing");
        }
    }

    public void Dispose() => hive.DeleteSubKeyTree(_path, throwOnMissingSubKey: false);
}
