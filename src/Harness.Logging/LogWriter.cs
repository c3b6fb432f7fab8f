namespace Harness.Logging;

/// <summary>
/// Appends lines to the log files. Each is on its way to the disk at once, so that a killed process has lost none.
/// </summary>
internal sealed class LogWriter
{
    /// <summary>A full file becomes NAME.old.log, in place of the one before.</summary>
    internal const int MostFileBytes = 2 << 20;

    private const int MostLinesBeforeRun = 2000;

    private readonly object _gate = new();
    private readonly Queue<(string Name, string Line)> _beforeRun = [];
    private string? _commandFolder;
    private bool _isInRun;
    private Action<string>? _show;

    public string? Folder { get; private set; }

    public void Begin(string commandFolder, Action<string>? show)
    {
        lock (_gate)
        {
            Folder = commandFolder;
            _commandFolder = commandFolder;
            _show = show;
        }
    }

    public void Enter(string resultFolder, bool isRun)
    {
        lock (_gate)
        {
            if (_commandFolder is null)
                return;

            var path = Path.GetFullPath(resultFolder);
            if (Folder == _commandFolder)
                IfDiskAllows(() => CommandLogs.RecordResultFolder(_commandFolder, path));
            Folder = Path.Combine(path, Logs.FolderName);
            _isInRun = isRun;
            if (!isRun)
                return;

            // A run's logs begin with what was logged while it was prepared.
            foreach (var (name, line) in _beforeRun)
                Append(Folder, name, line);
            _beforeRun.Clear();
        }
    }

    public void Write(string name, string line)
    {
        lock (_gate)
        {
            if (Folder is null)
                return;

            Append(Folder, name, line);
            if (!_isInRun)
                KeepForRun(name, line);
        }

        // Outside the lock, because a terminal may be slow to take it.
        _show?.Invoke($"{name}: {line}");
    }

    /// <summary>A log that cannot be written must not end the work that it tells of.</summary>
    private static void IfDiskAllows(Action write)
    {
        try
        {
            write();
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException) { }
    }

    private void KeepForRun(string name, string line)
    {
        _beforeRun.Enqueue((name, line));
        if (_beforeRun.Count > MostLinesBeforeRun)
            _beforeRun.Dequeue();
    }

    private void Append(string folder, string name, string line) =>
        IfDiskAllows(() =>
        {
            if (folder == _commandFolder)
                CommandLogs.Create(folder);
            else
                Directory.CreateDirectory(folder);
            var file = new FileInfo(Path.Combine(folder, $"{name}.log"));
            if (file is { Exists: true, Length: >= MostFileBytes })
                File.Move(file.FullName, Path.Combine(folder, $"{name}.old.log"), overwrite: true);
            // Shared, so that someone may read it meanwhile.
            using var writer = new StreamWriter(file.Open(FileMode.Append, FileAccess.Write, FileShare.ReadWrite));
            writer.WriteLine(line);
        });
}
