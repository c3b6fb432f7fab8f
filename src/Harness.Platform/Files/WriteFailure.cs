namespace Harness.Protocol.Files;

/// <summary>
/// Says why a file could not be written. The system's own messages name the draft, which the user never heard of, and
/// do not say what to do.
/// </summary>
internal static class WriteFailure
{
    private const int EWOULDBLOCK = 11;
    private const int ENOSPC = 28;
    private const int EDQUOT = 122;
    private const int ERROR_SHARING_VIOLATION = unchecked((int)0x80070020);
    private const int ERROR_LOCK_VIOLATION = unchecked((int)0x80070021);
    private const int ERROR_HANDLE_DISK_FULL = unchecked((int)0x80070027);
    private const int ERROR_DISK_FULL = unchecked((int)0x80070070);

    /// <returns>Null for an error that is not the file system's.</returns>
    public static string? Cause(Exception error) =>
        error switch
        {
            IOException { HResult: ENOSPC or EDQUOT or ERROR_DISK_FULL or ERROR_HANDLE_DISK_FULL } =>
                "The disk is full. Free some space there, or write to another disk.",
            IOException { HResult: EWOULDBLOCK or ERROR_SHARING_VIOLATION or ERROR_LOCK_VIOLATION } =>
                "It is open in another program, such as Excel. Close it there, and try again.",
            // This is how .NET reports EFBIG.
            ArgumentOutOfRangeException
            {
                ParamName: "value",
                TargetSite.DeclaringType.Name: "Interop" or "RandomAccess"
            } => "It is larger than a file may be there. Raise the limit, or write to another disk.",
            // Windows also says so for a file that another program reads.
            UnauthorizedAccessException => "Access is denied. "
                + "You need the right to write both the file and its folder, "
                + "and no other program may have it open.",
            IOException => $"{error.Message.TrimEnd('.')}.",
            _ => null,
        };
}
