using System.Diagnostics;
using System.Runtime.Versioning;
using System.Text.RegularExpressions;

namespace Harness.Protocol.Files;

/// <summary>A file's new content, under a name of its own beside the file, until a rename puts it in place.</summary>
internal sealed partial class Draft : IDisposable
{
    private readonly string _target;
    private readonly string _path;
    private bool _exists;

    public Draft(FileContent content)
    {
        Content = content;
        // A link stays a link, and the file that it leads to is replaced.
        _target = RealPath.Of(content.Path);
        Folder = Path.GetDirectoryName(_target) ?? _target;
        _path = Path.Combine(Folder, $".vdi-harness-{Environment.ProcessId}-{Guid.NewGuid():N}.draft");
    }

    public FileContent Content { get; }

    public string Folder { get; }

    /// <summary>
    /// A rename would pass over a file's being read-only, and on Linux over its lock. Opening it does not.
    /// </summary>
    public static FileStream? OpenEarlier(string file)
    {
        if (Directory.Exists(file))
            throw new IOException("It is a folder.");

        try
        {
            return new FileStream(file, FileMode.Open, FileAccess.Write, FileShare.ReadWrite | FileShare.Delete);
        }
        catch (IOException error) when (error is FileNotFoundException or DirectoryNotFoundException)
        {
            return null;
        }
    }

    /// <summary>Removes the drafts of processes that were killed.</summary>
    public static void RemoveAbandoned(string folder)
    {
        try
        {
            foreach (var draft in Directory.GetFiles(folder, ".vdi-harness-*.draft"))
            {
                var name = Name().Match(Path.GetFileName(draft));
                if (name.Success && !IsRunning(int.Parse(name.Groups["process"].Value)))
                    File.Delete(draft);
            }
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // Another user's draft, or a folder that may not be listed, is no reason not to write.
        }
    }

    public void Write()
    {
        // Where the mode is ours to set, the earlier file's has no say.
        using var earlier = Content.Mode is null ? OpenEarlier(Content.Path) : null;
        if (earlier is not null && IsPipeOrDevice(earlier))
        {
            // It has no content to keep, and a rename would put a plain file in its place.
            Content.Write(earlier);
            return;
        }

        using var draft = Create(earlier);
        Content.Write(draft);
        draft.Flush(flushToDisk: true);
    }

    public void PutInPlace(bool replace)
    {
        if (_exists)
            File.Move(_path, _target, replace);
        _exists = false;
    }

    public void Dispose()
    {
        if (_exists)
            File.Delete(_path);
    }

    private FileStream Create(FileStream? earlier)
    {
        var options = new FileStreamOptions { Mode = FileMode.CreateNew, Access = FileAccess.Write };
        if (!OperatingSystem.IsWindows())
            options.UnixCreateMode = earlier is null ? Content.Mode : File.GetUnixFileMode(earlier.SafeFileHandle);
        var draft = new FileStream(_path, options);
        _exists = true;

        // The umask may have taken away what the earlier file allowed.
        if (!OperatingSystem.IsWindows() && earlier is not null)
            Widen(draft, options.UnixCreateMode!.Value);
        return draft;
    }

    [UnsupportedOSPlatform("windows")]
    private static void Widen(FileStream draft, UnixFileMode mode)
    {
        try
        {
            File.SetUnixFileMode(draft.SafeFileHandle, mode);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // A Windows share or a USB stick has no modes to set.
        }
    }

    private static bool IsPipeOrDevice(FileStream file)
    {
        if (!file.CanSeek)
            return true;
        if (file.Length > 0)
            return false;

        try
        {
            // .NET does not tell a file's type. /dev/null passes for an empty file, but its length cannot be set.
            file.SetLength(0);
            return false;
        }
        catch (IOException)
        {
            return true;
        }
    }

    private static bool IsRunning(int processId)
    {
        try
        {
            Process.GetProcessById(processId).Dispose();
            return true;
        }
        catch (ArgumentException)
        {
            return false;
        }
    }

    [GeneratedRegex(@"^\.vdi-harness-(?<process>[0-9]{1,9})-[0-9a-f]{32}\.draft$")]
    private static partial Regex Name();
}
