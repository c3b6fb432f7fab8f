using System.ComponentModel;
using System.Diagnostics;
using System.IO.Compression;
using Harness.Protocol.Messages;

namespace Harness.Agent;

/// <summary>
/// Process Monitor's files, as the monitor's operator names them.
/// A controller only says when to trace, and never what to run.
/// </summary>
/// <param name="Configuration">Saved from Process Monitor, with the Duration column selected.</param>
internal sealed record ProcessMonitor(string Program, string? Configuration);

/// <summary>Runs Process Monitor on the controller's order, and sends it the trace.</summary>
internal sealed class LogonTracer(ProcessMonitor tool, Uplink uplink) : IDisposable
{
    /// <summary>
    /// It stops by itself after this, so a monitor that is killed does not leave it filling the disk.
    /// </summary>
    private const int MostSeconds = 600;

    private static readonly TimeSpan StartLimit = TimeSpan.FromSeconds(30);
    private static readonly TimeSpan FinishLimit = TimeSpan.FromMinutes(5);
    private static readonly TimeSpan LookEvery = TimeSpan.FromMilliseconds(100);

    private DirectoryInfo? _folder;
    private Process? _capture;
    private TraceOrder? _followed;

    private string[] CommonArguments => ["/AcceptEula", "/Quiet", "/Minimized", .. ConfigurationArguments];

    private string[] ConfigurationArguments => tool.Configuration is { } file ? ["/LoadConfig", file] : [];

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
        var backingFile = PathOf("trace.pml");
        _capture = Process.Start(
            tool.Program,
            [.. CommonArguments, "/BackingFile", backingFile, "/Runtime", $"{MostSeconds}"]
        );

        var waited = Stopwatch.StartNew();
        while (!File.Exists(backingFile))
        {
            if (waited.Elapsed > StartLimit || _capture.HasExited)
            {
                throw new IOException(
                    "Process Monitor did not begin to capture. "
                        + "It needs an administrator, and no other copy of it may be running."
                );
            }

            Thread.Sleep(LookEvery);
        }

        uplink.Record(new AgentEvent(EventKind.Tracing, uplink.NowMs));
    }

    private void Deliver()
    {
        if (_capture is null)
            throw new IOException("No trace was being taken.");

        Stop();
        RunToEnd([.. CommonArguments, "/OpenLog", PathOf("trace.pml"), "/SaveAs", PathOf("trace.csv")]);
        using (var plain = File.OpenRead(PathOf("trace.csv")))
        using (var packed = new GZipStream(File.Create(PathOf("trace.gz")), CompressionLevel.Fastest))
            plain.CopyTo(packed);
        // The logon's last events go first, since the trace is cut up by them.
        uplink.Send();
        uplink.Upload(PathOf("trace.gz"));
    }

    private void Stop()
    {
        using var capture = _capture;
        _capture = null;
        try
        {
            // This ends every copy on the machine, so it is only used while ours is the one that runs.
            if (capture?.HasExited == false)
                RunToEnd(["/AcceptEula", "/Terminate"]);

            capture?.WaitForExit(StartLimit);
        }
        finally
        {
            capture?.Kill(entireProcessTree: true);
        }
    }

    private void RunToEnd(string[] arguments)
    {
        using var process = Process.Start(tool.Program, arguments);
        if (process.WaitForExit(FinishLimit))
            return;

        process.Kill(entireProcessTree: true);
        throw new IOException($"Process Monitor did not finish within {FinishLimit.TotalMinutes} minutes.");
    }

    private string PathOf(string name) => Path.Combine(_folder!.FullName, name);
}
