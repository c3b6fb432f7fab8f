using System.ComponentModel;
using System.Runtime.CompilerServices;

namespace Harness.Scripting;

/// <summary>For the code that the compiler adds to a script. Scripts do not call it themselves.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public static class ScriptRuntime
{
    private static readonly AsyncLocal<IScriptHost> Current = new();

    internal static IScriptHost Host
    {
        get => Current.Value ?? throw new InvalidOperationException("A script can only be run by a script step.");
        set => Current.Value = value;
    }

    /// <summary>
    /// Stands at the start of each loop and method, since .NET cannot end a thread or survive a full stack.
    /// </summary>
    public static void Check()
    {
        Current.Value?.Cancellation.ThrowIfCancellationRequested();
        RuntimeHelpers.EnsureSufficientExecutionStack();
    }
}
