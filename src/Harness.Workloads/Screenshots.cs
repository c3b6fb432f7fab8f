using Harness.Protocol.Messages;

namespace Harness.Workloads;

/// <summary>Adds a picture to a failure, for the first few of them.</summary>
/// <param name="name">Keeps the files of two such sets apart.</param>
internal sealed class Screenshots(string name, SessionFolder folder, IJournal journal)
{
    private const int Most = 3;

    private int _taken;

    /// <param name="save">Writes a PNG file, if it can.</param>
    /// <param name="masksSecrets">Whether that paints over the fields which got a secret.</param>
    public AgentEvent AttachTo(AgentEvent failure, Action<string> save, bool masksSecrets = false)
    {
        var cause = failure.Detail?.TrimEnd('.') ?? "";
        if (folder.Values.MayShowSecret && !masksSecrets)
            return failure with { Detail = $"{cause} (no screenshot, since it could show a secret)" };
        if (_taken == Most)
            return failure;

        var png = Path.Combine(folder.Root, $"{name}-{_taken + 1}.png");
        var isSaved = Timing.Succeeds(() => save(png));
        if (!isSaved || !File.Exists(png))
            return failure;

        _taken++;

        var place = journal.Keep(png);
        if (place is null)
            return failure;

        var see = $" (see {place})";

        // The end of a long text is cut off on its way, and must not take the picture's name with it.
        var room = Math.Max(0, EventBatch.LongestText - see.Length);
        return failure with { Detail = cause[..Math.Min(cause.Length, room)] + see };
    }
}
