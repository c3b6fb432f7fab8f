using System.Runtime.InteropServices;

namespace Harness.Launching.Rdp.Checks;

/// <summary>One of FreeRDP's structures, filled in field by field. A field that is not set is 0.</summary>
internal sealed class TrialMessage(int size)
{
    private readonly byte[] _bytes = GC.AllocateArray<byte>(size, pinned: true);

    /// <summary>Keeps alive what this one points to.</summary>
    private readonly List<TrialMessage> _targets = [];

    /// <summary>Valid for as long as this object is alive.</summary>
    public nint Address => Marshal.UnsafeAddrOfPinnedArrayElement(_bytes, 0);

    public static TrialMessage Of<T>(params T[] values)
        where T : unmanaged
    {
        var bytes = MemoryMarshal.AsBytes(values.AsSpan());
        var message = new TrialMessage(bytes.Length);
        bytes.CopyTo(message._bytes);
        return message;
    }

    public TrialMessage With<T>(int offset, T value)
        where T : unmanaged
    {
        MemoryMarshal.Write(_bytes.AsSpan(offset), in value);
        return this;
    }

    public TrialMessage WithPointer(int offset, TrialMessage target)
    {
        _targets.Add(target);
        return With(offset, target.Address);
    }
}
