namespace Harness.Analysis.Findings;

/// <summary>
/// A run stores the findings that only its controller could see, but not what they mean for the capacity.
/// </summary>
internal static class NoteDoubts
{
    public static Finding Add(Finding note) =>
        note.Id == "not-settled" ? note with { Doubt = "a host was still busy when the run began" } : note;
}
