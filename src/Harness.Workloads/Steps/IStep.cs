using Harness.Protocol.Workloads;

namespace Harness.Workloads.Steps;

/// <summary>
/// One step of one session. It throws to fail. A step that holds something until logoff is also disposable.
/// </summary>
internal interface IStep
{
    /// <summary>What it works with, which is closed when it fails.</summary>
    SessionParts Parts => SessionParts.None;

    /// <summary>How much of its last run is to be left out of its timer.</summary>
    double UntimedMs => 0;

    void Run(CancellationToken cancel);

    /// <summary>Runs before each attempt, outside its timer.</summary>
    void Prepare() { }

    /// <summary>Runs after each attempt, outside its timer.</summary>
    void Tidy() { }

    /// <summary>Makes a step that needs no more than the session's folder.</summary>
    static IStep For(StepAction action, SessionFolder folder) =>
        action switch
        {
            RunProgram run => new RunStep(run, folder),
            WriteFile write => new WriteStep(write, folder),
            ReadFile read => new ReadStep(read, folder),
            WriteDocument document => new DocumentStep(document, folder),
            CopyFile copy => new CopyStep(copy, folder),
            Compress compress => new CompressStep(compress),
            Compute compute => new ComputeStep(compute),
            HoldMemory memory => new MemoryStep(memory),
            _ => throw new ArgumentOutOfRangeException(nameof(action)),
        };
}
