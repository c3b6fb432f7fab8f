namespace Harness.Protocol;

public static class ExitCodes
{
    public const int Done = 0;
    public const int GateFailed = 1;
    public const int BadInput = 2;
    public const int RunFailed = 3;

    /// <summary>A fault in this program. The log has its trace.</summary>
    public const int Unexpected = 4;
    public const int Interrupted = 130;
}
