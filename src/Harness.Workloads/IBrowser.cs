using Harness.Protocol.Workloads;

namespace Harness.Workloads;

/// <summary>
/// A browser with one page. It lives in a project of its own, which a session loads only when its workload asks.
/// </summary>
public interface IBrowser : IDisposable
{
    /// <param name="action">With its placeholders filled in.</param>
    /// <exception cref="InvalidOperationException">It failed.</exception>
    void Do(BrowserAction action, CancellationToken cancel);

    bool IsSo(Condition condition, CancellationToken cancel) => throw new NotSupportedException();

    /// <summary>The text or the value of the element that the action has waited for.</summary>
    string Read(BrowserAction action, CancellationToken cancel) => throw new NotSupportedException();

    /// <summary>Saves nothing when the page is past that.</summary>
    void SaveScreen(string png);
}
