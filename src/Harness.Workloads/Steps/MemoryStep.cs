using System.Runtime.InteropServices;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Steps;

/// <summary>Takes memory on its first run and holds it until logoff. Each run writes to every page of it.</summary>
internal sealed class MemoryStep(HoldMemory memory) : IStep
{
    private const int BlockSize = 4 << 20;
    private const int PageSize = 4096;
    private readonly List<byte[]> _blocks = [];

    public long Held { get; private set; }

    public void Run(CancellationToken cancel)
    {
        for (var index = 0; index < _blocks.Count || Held < memory.Size; index++)
        {
            cancel.ThrowIfCancellationRequested();
            if (index == _blocks.Count)
                AddBlock();

            TouchEachPage(_blocks[index]);
        }
    }

    private static void TouchEachPage(byte[] block)
    {
        var words = MemoryMarshal.Cast<byte, long>(block.AsSpan());
        for (var at = 0; at < words.Length; at += PageSize / sizeof(long))
            words[at]++;
    }

    private void AddBlock()
    {
        var size = (int)Math.Min(BlockSize, memory.Size - Held);
        var block = GC.AllocateUninitializedArray<byte>(size, pinned: true);

        // Random content, or the hypervisor would share or compress the pages and the host would look roomier.
        Random.Shared.NextBytes(block);

        _blocks.Add(block);
        Held += block.Length;
    }
}
