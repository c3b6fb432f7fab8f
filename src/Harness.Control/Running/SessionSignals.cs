namespace Harness.Control.Running;

/// <summary>
/// What can happen to a session, each as a task that its <see cref="SessionSupervisor"/> can wait for.
/// </summary>
internal sealed class SessionSignals
{
    public TaskCompletionSource CheckedIn { get; } = NewSignal();

    public TaskCompletionSource ShellAnswered { get; } = NewSignal();

    public TaskCompletionSource Ready { get; } = NewSignal();

    public TaskCompletionSource LoggedOff { get; } = NewSignal();

    public TaskCompletionSource Crashed { get; } = NewSignal();

    /// <summary>The agent has reported after its client had exited.</summary>
    public TaskCompletionSource OutlivedClient { get; } = NewSignal();

    /// <summary>The drain no longer waits for the agent, which has been quiet for too long.</summary>
    public TaskCompletionSource GivenUp { get; } = NewSignal();

    /// <summary>Whoever waits for it goes on in another thread, and so never holds up an agent's request.</summary>
    public static TaskCompletionSource NewSignal() => new(TaskCreationOptions.RunContinuationsAsynchronously);
}
