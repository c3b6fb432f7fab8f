using Harness.Protocol.Workloads;

namespace Harness.Workloads.Steps;

/// <summary>
/// Integer and floating-point work over a small table. Each result feeds the next, so none can be skipped.
/// </summary>
internal sealed class ComputeStep(Compute compute) : IStep
{
    private const int OperationsPerRound = 300_000;
    private const int TableSize = 2048;
    private const uint Seed = 88675123;

    private readonly double[] _table = new double[TableSize];

    public void Run(CancellationToken cancel)
    {
        var state = Seed;
        for (var round = 0; round < compute.Rounds; round++)
        {
            cancel.ThrowIfCancellationRequested();
            for (var i = 0; i < OperationsPerRound; i++)
            {
                var draw = FixedText.Next(ref state);
                ref var cell = ref _table[draw & (TableSize - 1)];
                cell = (cell * 0.5) + (int)(draw >> 8);
            }
        }
    }
}
