namespace Harness.Agent;

/// <summary>The logon task fires at a logon and at each reconnection, and a session must have one agent.</summary>
internal sealed class SingleAgentLock : IDisposable
{
    private readonly Mutex _name;

    private SingleAgentLock()
    {
        // Windows keeps names under Local apart by session, and drops one with the last process that has it open.
        _name = new Mutex(initiallyOwned: false, @"Local\vdi-harness-agent", out var isFirst);
        IsFirst = isFirst;
    }

    public bool IsFirst { get; }

    public static SingleAgentLock Take() => new();

    public void Dispose() => _name.Dispose();
}
