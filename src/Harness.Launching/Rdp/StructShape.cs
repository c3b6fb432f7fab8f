namespace Harness.Launching.Rdp;

/// <summary>A structure of FreeRDP's, as far as is needed to copy it with all that it points to.</summary>
/// <param name="ArraysOf">Is given the address of one such structure, and lists the arrays that it points to.</param>
internal sealed record StructShape(int Size, Func<nint, IEnumerable<StructShape.Array>>? ArraysOf = null)
{
    /// <param name="Pointer">The offset of the field that points to it.</param>
    public sealed record Array(int Pointer, StructShape Element, long Count);
}
