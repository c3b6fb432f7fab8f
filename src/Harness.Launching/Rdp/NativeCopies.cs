using System.Runtime.InteropServices;

namespace Harness.Launching.Rdp;

/// <summary>Copies of structures that the library lends only for the length of a call.</summary>
internal sealed unsafe class NativeCopies : IDisposable
{
    /// <summary>Roughly what a block costs besides its content.</summary>
    private const int Overhead = 48;

    private readonly List<nint> _blocks = [];

    public long Bytes { get; private set; }

    /// <summary>Copies one structure, or an array of them, with all that they point to.</summary>
    /// <returns>The address of the copy; 0 when there is nothing to copy.</returns>
    public nint Add(nint source, StructShape shape, long count = 1)
    {
        if (source == 0 || count == 0)
            return 0;

        var size = shape.Size * count;
        var copy = (nint)NativeMemory.Alloc((nuint)size);
        _blocks.Add(copy);
        Bytes += size + Overhead;
        NativeMemory.Copy((void*)source, (void*)copy, (nuint)size);
        if (shape.ArraysOf is null)
            return copy;

        // The copy still points into the library's memory, so each such pointer is turned to a copy too.
        for (var element = copy; element < copy + size; element += shape.Size)
        {
            foreach (var array in shape.ArraysOf(element))
            {
                ref var pointer = ref Native.Pointer(element, array.Pointer);
                pointer = Add(pointer, array.Element, array.Count);
            }
        }

        return copy;
    }

    /// <summary>Frees the copies. More may be added afterwards.</summary>
    public void Dispose()
    {
        foreach (var block in _blocks)
            NativeMemory.Free((void*)block);
        _blocks.Clear();
        _blocks.TrimExcess();
        Bytes = 0;
    }
}
