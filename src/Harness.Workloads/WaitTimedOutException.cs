namespace Harness.Workloads;

/// <summary>A timeout whose message says what was being waited for.</summary>
internal sealed class WaitTimedOutException(string message) : OperationCanceledException(message);
