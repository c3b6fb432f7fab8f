using System.Text;

namespace Harness.Protocol.Files;

/// <summary>A file that is still to be written.</summary>
public sealed record FileContent(string Path, Action<Stream> Write)
{
    /// <summary>Without it, a file keeps the permissions of the one that it replaces.</summary>
    public UnixFileMode? Mode { get; init; }

    public static FileContent Of(string path, byte[] bytes) => new(path, stream => stream.Write(bytes));

    public static FileContent Of(string path, string text) => Of(path, Encoding.UTF8.GetBytes(text));
}

/// <summary>
/// A reader, a full disk, a kill or a power cut meets the old file or the new one, and never half of either.
/// Each failure is an <see cref="IOException"/> whose message is fit to print.
/// </summary>
public static class WholeFile
{
    public static void Write(string file, string text, UnixFileMode? mode = null, bool replace = true)
    {
        var content = FileContent.Of(file, text) with { Mode = mode };
        Write([content], [], replace);
    }

    /// <summary>Files that belong together: none is replaced until all have been written.</summary>
    /// <param name="outdated">Files that must not stand beside the new ones, and are removed.</param>
    public static void WriteAll(IEnumerable<FileContent> files, IReadOnlyList<string>? outdated = null) =>
        Write(files, outdated ?? [], replace: true);

    /// <summary>Fails now on a file that could not be replaced after long work.</summary>
    public static void RequireWritable(string file) => Explained(file, () => Draft.OpenEarlier(file)?.Dispose());

    private static void Write(IEnumerable<FileContent> files, IReadOnlyList<string> outdated, bool replace)
    {
        var drafts = new List<Draft>();
        var preparedFolders = new HashSet<string>();
        try
        {
            foreach (var file in outdated)
                RequireWritable(file);
            foreach (var file in files)
                Explained(file.Path, () => Prepare(file));
            foreach (var file in outdated)
                Explained(file, () => File.Delete(file));
            foreach (var draft in drafts)
                Explained(draft.Content.Path, () => draft.PutInPlace(replace));
        }
        finally
        {
            drafts.ForEach(draft => draft.Dispose());
        }

        void Prepare(FileContent file)
        {
            var draft = new Draft(file);
            drafts.Add(draft);
            var isNewFolder = preparedFolders.Add(draft.Folder);
            if (isNewFolder)
            {
                Directory.CreateDirectory(draft.Folder);
                Draft.RemoveAbandoned(draft.Folder);
            }

            draft.Write();
        }
    }

    private static void Explained(string file, Action step)
    {
        try
        {
            step();
        }
        catch (Exception error) when (WriteFailure.Cause(error) is { } cause)
        {
            var earlier = File.Exists(file) ? " The earlier file is as it was." : "";
            throw new IOException($"{file} could not be written. {cause}{earlier}", error);
        }
    }
}
