using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Protocol.Settings;

namespace Harness.Protocol.Workloads;

public sealed record Think : StepAction
{
    [Description("The shortest pause."), Required, Shorthand, Range(0.01, 86_400)]
    public TimeSpan Min { get; init; }

    [Description("The longest pause. Without it, every pause is the shortest.")]
    public TimeSpan? Max { get; init; }
}

public sealed record RunProgram : StepAction
{
    [Description("The program and its arguments. No shell reads them."), Required, Shorthand]
    public IReadOnlyList<string> Command { get; init; } = [];

    [Description("The program is ready when it prints a line with this text. Without it, when it exits with code 0.")]
    public string? Ready { get; init; }

    [Description("Leave the ready program running until the step comes round again.")]
    public bool Keep { get; init; }
}

public sealed record WriteFile : StepAction
{
    [Description("A relative path is inside the session's own temporary folder."), Required]
    public string File { get; init; } = "";

    [Description("How much to write."), Required, Bytes]
    public long Size { get; init; }

    [Description("Wait until the data is on the disk.")]
    public bool Flush { get; init; }
}

public sealed record ReadFile : StepAction
{
    [Description("A file that an earlier step wrote, or an absolute path."), Required, Shorthand]
    public string File { get; init; } = "";
}

public sealed record CopyFile : StepAction
{
    [Description("A file that an earlier step wrote, or an absolute path."), Required]
    public string From { get; init; } = "";

    [Description("The copy, which is replaced if it exists."), Required]
    public string To { get; init; } = "";
}

public enum CompressLevel
{
    Fast = 0,
    High = 1,
}

public sealed record Compress : StepAction
{
    [Description("How much to compress."), Required, Shorthand, Bytes]
    public long Size { get; init; }

    [Description("The level of compression.")]
    public CompressLevel Level { get; init; }
}

public sealed record Compute : StepAction
{
    [
        Description("Rounds of fixed work, each roughly a millisecond of one core."),
        Required,
        Shorthand,
        Range(1, 10_000_000)
    ]
    public int Rounds { get; init; }
}

public sealed record HoldMemory : StepAction
{
    [Description("How much to hold."), Required, Shorthand, Bytes]
    public long Size { get; init; }
}

public sealed record WriteDocument : StepAction
{
    [
        Description("A .docx, .xlsx, .pdf or .txt file. A relative path is inside the session's own temporary folder."),
        Required,
        Shorthand
    ]
    public string File { get; init; } = "";

    [Description("Its length. A page of a workbook is 50 rows with formulas."), Range(1, 1000)]
    public int Pages { get; init; } = 10;
}

public enum RegistryWork
{
    Create = 0,
    Read = 1,
    Enumerate = 2,
    Delete = 3,
}

public sealed record UseRegistry : StepAction
{
    [Description("Create values, read them by name, enumerate them, or delete the key."), Required, Shorthand]
    public RegistryWork Do { get; init; }

    [Description("How many values."), Range(1, 100_000)]
    public int Values { get; init; } = 1000;
}

public sealed record RunScript : StepAction
{
    [Description("A C# file on the controller."), Required, Shorthand, LocalPath]
    public string File { get; init; } = "";

    /// <summary>A hash of the file's text, as it was when the scenario was read.</summary>
    public string? Digest { get; init; }
}
