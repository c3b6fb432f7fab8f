using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Workloads.Desktops;
using Harness.Workloads.Steps;

namespace Harness.Workloads;

/// <summary>
/// The probe: a fixed amount of work on fixed data. Any change to it needs a new <see cref="Version"/>.
/// </summary>
internal sealed class ProbeRound
{
    private const string Document = "probe-document.txt";
    private const long Kilobyte = 1024;

    // The work of one round, before the probe's scale is applied.
    private const long DocumentBytes = 256 * Kilobyte;
    private const long FileOpens = 5000;
    private const long FastCompressionBytes = 40_960 * Kilobyte;
    private const long HighCompressionBytes = 5_632 * Kilobyte;
    private const long ComputeRounds = 225;

    private readonly Probe _probe;
    private readonly SessionFolder _folder;
    private readonly IJournal _journal;
    private readonly Func<IWindowSystem> _windowSystem;
    private readonly List<Part> _parts;
    private readonly Screenshots _screenshots;
    private Desktop? _desktop;

    /// <param name="application">A program that opens the file named after these arguments, and exits.</param>
    public ProbeRound(
        Probe probe,
        IReadOnlyList<string> application,
        SessionFolder folder,
        IJournal journal,
        Func<IWindowSystem> windowSystem
    )
    {
        _probe = probe;
        _folder = folder;
        _journal = journal;
        _windowSystem = windowSystem;
        _screenshots = new Screenshots("probe", folder, journal);

        new WriteStep(new WriteFile { File = Document, Size = DocumentBytes }, folder).Run(CancellationToken.None);
        _parts = BasicParts(application);
        if (UsesDesktop)
            _parts.AddRange(DesktopParts());
    }

    /// <summary>Linux has no Notepad, so there version 1 has no desktop part.</summary>
    public bool UsesDesktop => _probe.Desktop == true && (HasOwnEditor || OperatingSystem.IsWindows());

    /// <summary>The versions differ only in their editor, so without one they are the same probe.</summary>
    public string Version => UsesDesktop ? $"{_probe.Version ?? 1} with desktop" : "1";

    private bool HasOwnEditor => _probe.Version == 2;

    /// <summary>
    /// Runs to its end even when the session is asked to log off, or the slowest probes would go missing.
    /// </summary>
    public void Run(EventKind kind)
    {
        using var limit = new CancellationTokenSource(_probe.Timeout);
        var response = new AgentEvent(kind, _journal.NowMs);
        foreach (var (name, weight, work) in _parts)
        {
            var part = _journal.Time(EventKind.ProbePart, $"probe.{name}", work, limit.Token);

            // A warm-up is not counted, and must leave the few screenshots to the probes that are.
            var isCountedFailure = part.Outcome != Outcome.Ok && kind != EventKind.WarmUpResponse;
            if (isCountedFailure && _desktop is { HasOpenApplications: true })
                part = _screenshots.AttachTo(part, _windowSystem().SaveScreen);
            if (kind == EventKind.Response)
                _journal.Record(part);

            response = response with
            {
                Value = response.Value + (weight * part.Value),
                Outcome = part.Outcome,
                Detail = part.Detail is null ? null : $"{part.Name}: {part.Detail}",
            };
            if (part.Outcome != Outcome.Ok)
                break;
        }

        if (_desktop is not null)
            Timing.Succeeds(_desktop.CloseAll);
        if (response.Outcome == Outcome.TimedOut)
            response = response with { Value = _probe.Timeout.TotalMilliseconds };

        _journal.Record(response);
    }

    private static void RunAndTidy(RunStep step, CancellationToken cancel)
    {
        using (step)
            step.Run(cancel);
    }

    private static void Repeat(ReadStep step, int times, CancellationToken cancel)
    {
        for (var i = 0; i < times; i++)
            step.Run(cancel);
    }

    private int Scaled(long amount) => (int)Math.Max(1, Math.Round(amount * _probe.Scale));

    private List<Part> BasicParts(IReadOnlyList<string> application)
    {
        var start = new RunStep(new RunProgram { Command = [.. application, Document] }, _folder);
        var open = new ReadStep(new ReadFile { File = Document }, _folder);
        var opens = Scaled(FileOpens);
        var fast = new CompressStep(new Compress { Size = Scaled(FastCompressionBytes), Level = CompressLevel.Fast });
        var high = new CompressStep(new Compress { Size = Scaled(HighCompressionBytes), Level = CompressLevel.High });
        var compute = new ComputeStep(new Compute { Rounds = Scaled(ComputeRounds) });
        return
        [
            // A program cannot be started by halves, so here the weight is scaled in place of the work.
            new("app-start", Weight: 4 * _probe.Scale, cancel => RunAndTidy(start, cancel)),
            new("file-open", Weight: 1.5, cancel => Repeat(open, opens, cancel)),
            new("compress-fast", Weight: 1, fast.Run),
            new("compress-high", Weight: 1, high.Run),
            new("compute", Weight: 1, compute.Run),
        ];
    }

    private Part[] DesktopParts()
    {
        var editor = HasOwnEditor ? AgentProgram.StartEditor(CreateEditorFolder()) : new() { Command = ["notepad"] };
        var openKeys = HasOwnEditor ? "ctrl+o" : _probe.OpenKeys ?? "ctrl+o";
        var start = new Step { Start = editor };
        var dialog = new Step { Dialog = new() { Press = openKeys } };

        return
        [
            new("editor-start", Weight: 0.5 * _probe.Scale, cancel => Desktop().Do(start, cancel)),
            new("file-dialog", Weight: 0.5 * _probe.Scale, cancel => Desktop().Do(dialog, cancel)),
        ];
    }

    /// <summary>The Open dialog lists an empty folder, since the workload's files would change its work.</summary>
    private string CreateEditorFolder() => Directory.CreateDirectory(Path.Combine(_folder.Root, "probe")).FullName;

    /// <summary>
    /// The probe has a desktop of its own, so that it does not change which window the workload uses.
    /// </summary>
    private Desktop Desktop() => _desktop ??= new Desktop(_windowSystem(), new Workload(), _folder, _journal, seed: 1);

    private sealed record Part(string Name, double Weight, Action<CancellationToken> Work);
}
