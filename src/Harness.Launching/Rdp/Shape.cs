using System.Runtime.InteropServices;

namespace Harness.Launching.Rdp;

/// <summary>A structure of FreeRDP's, as far as is needed to copy it with all that it points to.</summary>
/// <param name="ArraysOf">Gets the address of one such structure.</param>
internal sealed record Shape(int Size, Func<nint, IEnumerable<Shape.Array>>? ArraysOf = null)
{
    /// <param name="Pointer">The offset of the field that points to it.</param>
    public sealed record Array(int Pointer, Shape Element, long Count);
}

/// <summary>Copies of structures that the library lends only for the length of a call.</summary>
internal sealed unsafe class NativeCopies : IDisposable
{
    /// <summary>Roughly what a block costs besides its content.</summary>
    private const int Overhead = 48;

    private readonly List<nint> _blocks = [];

    public long Bytes { get; private set; }

    public nint Add(nint source, Shape shape, long count = 1)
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

    public void Dispose()
    {
        foreach (var block in _blocks)
            NativeMemory.Free((void*)block);
        _blocks.Clear();
        _blocks.TrimExcess();
        Bytes = 0;
    }
}
