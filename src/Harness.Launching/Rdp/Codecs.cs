using System.Runtime.InteropServices;

namespace Harness.Launching.Rdp;

/// <summary>Makes and frees a set of FreeRDP's codecs. Version 3.6 renamed both functions.</summary>
internal static unsafe class Codecs
{
    private static readonly nint NewFunction = Find("freerdp_client_codecs_new");
    private static readonly nint OldNewFunction = Find("codecs_new");
    private static readonly nint FreeFunction = Find(NewFunction != 0 ? "freerdp_client_codecs_free" : "codecs_free");

    public static bool AreAvailable => (NewFunction != 0 || OldNewFunction != 0) && FreeFunction != 0;

    /// <param name="context">The old function takes the threading flags from its settings.</param>
    public static nint New(nint context)
    {
        if (NewFunction == 0)
            return ((delegate* unmanaged<nint, nint>)OldNewFunction)(context);
        var threadingFlags = Native.Setting(context, SettingName.ThreadingFlags);
        return ((delegate* unmanaged<uint, nint>)NewFunction)(threadingFlags);
    }

    public static void Free(nint codecs) => ((delegate* unmanaged<nint, void>)FreeFunction)(codecs);

    private static nint Find(string name) =>
        NativeLibrary.TryGetExport(NativeLibrary.Load(Native.Core), name, out var function) ? function : 0;
}
