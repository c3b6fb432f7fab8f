using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Workloads.Desktops;
using Harness.Workloads.Steps;

namespace Harness.Workloads;

/// <summary>The probe: a fixed amount of work on fixed data. Any change to it needs a new <see cref="Version"/>.</summary>
internal sealed class ProbeRound
{
    private const string Document = "probe-document.txt";
    private const long Kilobyte = 1024;

    private readonly (string Name, double Weight, Action<CancellationToken> Work)[] _parts;
    private readonly TimeSpan _timeout;
    private readonly IJournal _journal;
    private readonly Desktop? _desktop;

    /// <param name="application">A program that opens the file named after these arguments, and exits.</param>
    public ProbeRound(Probe probe, IReadOnlyList<string> application, SessionFolder folder, IJournal journal)
    {
        (_timeout, _journal) = (probe.Timeout, journal);
        int Scaled(long amount) => (int)Math.Max(1, Math.Round(amount * probe.Scale));

        new WriteStep(new WriteFile { File = Document, Size = 256 * Kilobyte }, folder).Run(CancellationToken.None);
        var start = new RunStep(new RunProgram { Command = [.. application, Document] }, folder);
        var open = new ReadStep(new ReadFile { File = Document }, folder);
        var opens = Scaled(5000);
        _desktop =
            probe.Desktop == true && OperatingSystem.IsWindows()
                ? new Desktop(new Win32Driver(), folder, new Random(1))
                : null;
        _parts =
        [
            // A program cannot be started by halves, so here the weight is scaled in place of the work.
            ("app-start", 4 * probe.Scale, cancel => RunAndTidy(start, cancel)),
            ("file-open", 1.5, cancel => Repeat(open, opens, cancel)),
            (
                "compress-fast",
                1,
                new CompressStep(new Compress { Size = Scaled(40_960 * Kilobyte), Level = CompressLevel.Fast }).Run
            ),
            (
                "compress-high",
                1,
                new CompressStep(new Compress { Size = Scaled(5_632 * Kilobyte), Level = CompressLevel.High }).Run
            ),
            ("compute", 1, new ComputeStep(new Compute { Rounds = Scaled(225) }).Run),
            .. _desktop is not { } desktop
                ? []
                : new (string, double, Action<CancellationToken>)[]
                {
                    ("editor-start", 0.5 * probe.Scale, cancel =>
                        desktop.Do("start", new StartApplication { Command = ["notepad"] }, cancel)
                    ),
                    ("file-dialog", 0.5 * probe.Scale, cancel =>
                        desktop.Do("dialog", new PressKeys { Press = probe.OpenKeys ?? "ctrl+o" }, cancel)
                    ),
                },
        ];
    }

    public bool UsesDesktop => _desktop is not null;

    public string Version => UsesDesktop ? "1 with desktop" : "1";

    /// <summary>Runs to its end even when the session is asked to log off, or the slowest probes would go missing.</summary>
    public void Run(EventKind kind)
    {
        using var limit = new CancellationTokenSource(_timeout);
        var response = new AgentEvent(kind, _journal.NowMs);
        foreach (var (name, weight, work) in _parts)
        {
            var part = _journal.Time(EventKind.ProbePart, $"probe.{name}", work, limit.Token);
            if (kind == EventKind.Response)
                _journal.Record(part);
            response = response with
            {
                Value = response.Value + (weight * part.Value),
                Outcome = part.Outcome,
                Detail = part.Detail,
            };
            if (part.Outcome != Outcome.Ok)
                break;
        }
        _desktop?.CloseAll();
        _journal.Record(
            response.Outcome == Outcome.TimedOut ? response with { Value = _timeout.TotalMilliseconds } : response
        );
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
}
