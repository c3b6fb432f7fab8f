using Harness.Protocol.Workloads;

namespace Harness.Scripting;

/// <summary>
/// A workload's <c>script</c> step. Its file has one class that derives from this, which is made anew for each run.
/// </summary>
/// <remarks>
/// Whatever fails throws <see cref="InvalidOperationException"/>.
/// An exception that leaves <see cref="Run"/> fails the step.
/// </remarks>
public abstract class Script
{
    public static ScriptDesktop Desktop { get; } = new();

    public static ScriptBrowser Browser { get; } = new();

    public static string User => ScriptRuntime.Host.User;

    /// <summary>The session's own temporary folder.</summary>
    public static string Folder => ScriptRuntime.Host.Folder;

    /// <summary>The number of this session, from 1.</summary>
    public static int SessionNumber => int.Parse(ScriptRuntime.Host.ValueOf(Placeholders.SessionNumber));

    /// <summary>The number of this loop, from 1.</summary>
    public static int LoopNumber => int.Parse(ScriptRuntime.Host.ValueOf(Placeholders.LoopNumber));

    /// <summary>Random numbers that follow the scenario's seed.</summary>
    public static Random Random => ScriptRuntime.Host.Random;

    /// <summary>Set at the step's timeout, at logoff, and when <see cref="Run"/> has returned.</summary>
    public static CancellationToken Cancellation => ScriptRuntime.Host.Cancellation;

    /// <summary>A value from the session's row of the workload's <c>data</c>.</summary>
    public static string Data(string column) => ScriptRuntime.Host.ValueOf(Placeholders.Data + column);

    /// <summary>A value from this loop's row of the workload's <c>loop_data</c>.</summary>
    public static string LoopData(string column) => ScriptRuntime.Host.ValueOf(Placeholders.LoopData + column);

    public static string Secret(string name) => ScriptRuntime.Host.ValueOf(Placeholders.Secret + name);

    /// <summary>This loop's item of one of the workload's <c>choices</c>.</summary>
    public static string Choice(string name) => ScriptRuntime.Host.ValueOf(Placeholders.Choice + name);

    /// <summary>What an earlier step or script has remembered.</summary>
    public static string Value(string name) => ScriptRuntime.Host.ValueOf(Placeholders.Value + name);

    /// <summary>Keeps a text, which later steps have as <c>{value.NAME}</c>.</summary>
    public static void Remember(string name, string text) => ScriptRuntime.Host.Remember(name, text);

    /// <summary>Pauses as a user does. The time is in no timer, but counts towards the step's timeout.</summary>
    public static void Think(double seconds) => ScriptRuntime.Host.Think(TimeSpan.FromSeconds(seconds));

    /// <summary>Does the work, and shows its time in the results under this name.</summary>
    public static void Timer(string name, Action work) => ScriptRuntime.Host.Time(name, work);

    /// <summary>Fails the step with this message.</summary>
    public static void Fail(string message) => throw new InvalidOperationException(message);

    public abstract void Run();
}
