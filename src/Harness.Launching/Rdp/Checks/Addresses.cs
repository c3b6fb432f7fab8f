using System.Runtime.InteropServices;

namespace Harness.Launching.Rdp.Checks;

/// <summary>Tells what a value points to without following it, since it may be no pointer at all.</summary>
internal static unsafe partial class Addresses
{
    private const string Library = "libc.so.6";

    /// <summary>The kernel copies the bytes into a pipe, and gives an error where a read here would crash.</summary>
    /// <param name="length">At most 4,096, which any pipe holds.</param>
    public static bool IsReadable(nint address, int length)
    {
        var ends = stackalloc int[2];
        if (pipe(ends) != 0)
            throw new IOException("The RDP worker could not open a pipe.");
        var written = write(ends[1], address, length);
        _ = close(ends[0]);
        _ = close(ends[1]);
        return written == length;
    }

    /// <summary>True for a function, and false for null, a number or anything on the heap.</summary>
    public static bool IsInALibrary(nint address)
    {
        const int FieldsOfDlInfo = 4;
        var info = stackalloc nint[FieldsOfDlInfo];
        return dladdr(address, info) != 0;
    }

    [LibraryImport(Library)]
    private static partial int pipe(int* ends);

    [LibraryImport(Library)]
    private static partial nint write(int file, nint bytes, nint length);

    [LibraryImport(Library)]
    private static partial int close(int file);

    [LibraryImport("libdl.so.2")]
    private static partial int dladdr(nint address, nint* info);
}
