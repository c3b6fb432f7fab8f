using System.ComponentModel;
using System.Diagnostics;
using System.IO.Compression;
using Harness.Protocol.Messages;

namespace Harness.Agent;

/// <summary>The monitor's operator names these. A controller only says when to trace, and never what to run.</summary>
/// <param name="Configuration">Saved from Process Monitor, with the Duration column selected.</param>
internal sealed record ProcessMonitor(string Program, string? Configuration);

/// <summary>Runs Process Monitor on the controller's order, and sends it the trace.</summary>
internal sealed class Tracer(ProcessMonitor tool, Uplink uplink) : IDisposable
{
    /// <summary>It stops by itself after this, so a monitor that is killed does not leave it filling the disk.</summary>
    private const int MostSeconds = 600;

    private static readonly TimeSpan ToStart = TimeSpan.FromSeconds(30);
    private static readonly TimeSpan ToFinish = TimeSpan.FromMinutes(5);

    private DirectoryInfo? _folder;
    private Process? _capture;
    private TraceOrder? _followed;

    private string[] Usual =>
        [
            "/AcceptEula",
            "/Quiet",
            "/Minimized",
            .. tool.Configuration is { } file ? ["/LoadConfig", file] : Array.Empty<string>(),
        ];

    public void Follow(TraceOrder? order)
    {
        if (order == _followed)
            return;
        _followed = order;
        try
        {
            if (order == TraceOrder.Record)
                Record();
            else if (order == TraceOrder.Deliver)
                Deliver();
        }
        catch (Exception error) when (error is IOException or Win32Exception or UnauthorizedAccessException)
        {
            uplink.Record(
                new AgentEvent(EventKind.Tracing, uplink.NowMs, Outcome: Outcome.Failed, Detail: error.Message)
            );
            order = null;
        }
        if (order != TraceOrder.Record)
            Dispose();
    }

    public void Dispose()
    {
        try
        {
            Stop();
            _folder?.Delete(recursive: true);
        }
        catch (Exception error) when (error is IOException or Win32Exception or UnauthorizedAccessException)
        {
            Console.Error.WriteLine($"The trace in {_folder} could not be cleared away: {error.Message}");
        }
        _folder = null;
    }

    private void Record()
    {
        _folder = Directory.CreateTempSubdirectory("vdi-harness-trace-");
        _capture = Process.Start(
            tool.Program,
            [.. Usual, "/BackingFile", In("trace.pml"), "/Runtime", $"{MostSeconds}"]
        );
        for (var waited = Stopwatch.StartNew(); !File.Exists(In("trace.pml")); Thread.Sleep(100))
        {
            if (waited.Elapsed > ToStart || _capture.HasExited)
            {
                throw new IOException(
                    "Process Monitor did not begin to capture. It needs an administrator, and no other copy of it may be running."
                );
            }
        }
        uplink.Record(new AgentEvent(EventKind.Tracing, uplink.NowMs));
    }

    private void Deliver()
    {
        if (_capture is null)
            throw new IOException("No trace was being taken.");
        Stop();
        Finish([.. Usual, "/OpenLog", In("trace.pml"), "/SaveAs", In("trace.csv")]);
        using (var plain = File.OpenRead(In("trace.csv")))
        using (var packed = new GZipStream(File.Create(In("trace.gz")), CompressionLevel.Fastest))
            plain.CopyTo(packed);
        // The logon's last events go first, since the trace is cut up by them.
        uplink.Send();
        uplink.Upload(In("trace.gz"));
    }

    private void Stop()
    {
        using var capture = _capture;
        _capture = null;
        try
        {
            // This ends every copy on the machine, so it is only used while ours is the one that runs.
            if (capture?.HasExited == false)
                Finish(["/AcceptEula", "/Terminate"]);
            capture?.WaitForExit(ToStart);
        }
        finally
        {
            capture?.Kill(entireProcessTree: true);
        }
    }

    private void Finish(string[] arguments)
    {
        using var process = Process.Start(tool.Program, arguments);
        if (process.WaitForExit(ToFinish))
            return;
        process.Kill(entireProcessTree: true);
        throw new IOException($"Process Monitor did not finish within {ToFinish.TotalMinutes} minutes.");
    }

    private string In(string name) => Path.Combine(_folder!.FullName, name);
}
