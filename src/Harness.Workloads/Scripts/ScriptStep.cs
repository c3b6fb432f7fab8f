using System.Diagnostics;
using System.Reflection;
using Harness.Protocol.Messages;
using Harness.Scripting;
using Harness.Workloads.Steps;

namespace Harness.Workloads.Scripts;

/// <summary>Runs a script on a thread of its own, so that the session goes on even when the script does not.</summary>
internal sealed class ScriptStep(
    string file,
    SessionInputs? inputs,
    SessionResources resources,
    SessionFolder folder,
    IJournal journal
) : IStep
{
    private static readonly TimeSpan LookEvery = TimeSpan.FromMilliseconds(100);
    private static readonly TimeSpan StopLimit = TimeSpan.FromSeconds(5);

    private Type? _script;

    public SessionParts Parts { get; private set; }

    public double UntimedMs { get; private set; }

    /// <summary>The file is the controller's, whose system need not be this one.</summary>
    private string Name => file.Split('/', '\\')[^1];

    public void Prepare() => _script ??= Load();

    public void Run(CancellationToken cancel)
    {
        Prepare();
        using var ended = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        var host = new ScriptHost(resources, folder, journal, ended.Token);
        Exception? error = null;
        var thread = new Thread(() => error = Execute(host)) { IsBackground = true, Name = Name };
        thread.Start();
        while (thread.IsAlive && !cancel.IsCancellationRequested)
            thread.Join(LookEvery);

        ended.Cancel();
        lock (host.Gate)
        {
            // The script is in its own code now, where this wakes it from a sleep or a wait.
            thread.Interrupt();
            Parts |= host.Used;
            UntimedMs = host.UntimedMs;
        }

        var hasStopped = thread.Join(StopLimit);
        if (!hasStopped)
            throw new WaitTimedOutException($"{Name} timed out in a call that cannot be stopped, and is still running");
        if (error is not null)
            throw Explain(error, isTimeout: cancel.IsCancellationRequested);

        cancel.ThrowIfCancellationRequested();
    }

    private Type Load()
    {
        var compiled = inputs?.Scripts?.GetValueOrDefault(file)
            ?? throw new InvalidOperationException($"the controller sent no {Name}");
        var code = Convert.FromBase64String(compiled[0]);
        var symbols = Convert.FromBase64String(compiled[1]);
        var assembly = Assembly.Load(code, symbols);
        return assembly.GetTypes().Single(type => type.IsSubclassOf(typeof(Script)) && !type.IsAbstract);
    }

    private Exception? Execute(ScriptHost host)
    {
        try
        {
            ScriptRuntime.Host = host;
            const BindingFlags Constructors =
                BindingFlags.DoNotWrapExceptions | BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
            var script = (Script)Activator.CreateInstance(_script!, Constructors, null, null, null)!;
            script.Run();
            return null;
        }
        catch (Exception error)
        {
            return error;
        }
    }

    private Exception Explain(Exception error, bool isTimeout)
    {
        var frames = new StackTrace(error, fNeedFileInfo: true).GetFrames();
        var own = frames.FirstOrDefault(frame =>
            frame.GetMethod()?.Module == _script!.Module && frame.GetFileLineNumber() > 0
        );
        var place = own is null ? Name : $"{Name}:{own.GetFileLineNumber()}";
        if (isTimeout)
        {
            var why = error is WaitTimedOutException ? error.Message : "the script was here when its timeout passed";
            return new WaitTimedOutException($"{place}: {why}");
        }

        var cause = error.GetBaseException();
        var kind = cause is InvalidOperationException ? "" : $"{cause.GetType().Name}: ";
        return new InvalidOperationException($"{place}: {kind}{cause.Message}");
    }
}
