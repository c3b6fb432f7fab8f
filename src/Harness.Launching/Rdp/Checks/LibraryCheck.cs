using System.Reflection;
using System.Runtime.InteropServices;

namespace Harness.Launching.Rdp.Checks;

/// <summary>
/// Decides whether the installed FreeRDP fits, by trying it and not by a list of versions. A library that has its
/// fields elsewhere would crash in the middle of a run, or count wrongly.
/// </summary>
internal static class LibraryCheck
{
    private const string WayOut = "set target.connector to freerdp, which works with any stock client.";

    public const string NotFound =
        "The rdp connector needs the library of FreeRDP 3 on x64 Linux, and found none. Install it (Debian and Ubuntu: "
        + $"libfreerdp-client3-3, which Debian 12 has in backports; Fedora: freerdp-libs), or {WayOut}";

    /// <returns>Null without a library.</returns>
    public static string? FindVersion()
    {
        var isSupported = RuntimeInformation.ProcessArchitecture == Architecture.X64 && OperatingSystem.IsLinux();
        string[] libraries = [Native.Base, Native.Core, Native.Client];
        if (!isSupported || !libraries.All(library => NativeLibrary.TryLoad(library, out _)))
            return null;
        if (!Exports(Native.Core, nameof(Native.freerdp_get_version_string)))
            return "of unknown version";
        return Native.Text(Native.freerdp_get_version_string());
    }

    /// <summary>Each step relies only on what those before it have confirmed.</summary>
    /// <returns>Null if the library fits. After any other answer it must not be used.</returns>
    public static string? FindDifference(string version)
    {
        try
        {
            if (!version.StartsWith("3.", StringComparison.Ordinal))
                throw new LibraryMisfitException("it is not version 3");
            CheckFunctions();
            CheckSettings();
            LibraryLog.SendTo(_ => { });
            StructureCheck.Run();
            DrawingCheck.Run();
            return null;
        }
        catch (LibraryMisfitException misfit)
        {
            return misfit.Message;
        }
        catch (InsufficientMemoryException)
        {
            return "it could not set up a decoder";
        }
    }

    public static string Refusal(string version, string difference) =>
        $"The rdp connector cannot use the installed FreeRDP {version}: {difference}. "
        + $"Install another FreeRDP 3, or {WayOut}";

    private static void CheckFunctions()
    {
        foreach (var method in typeof(Native).GetMethods(BindingFlags.Static | BindingFlags.Public))
        {
            if (method.GetCustomAttribute<LibraryImportAttribute>() is { } import)
                RequireFunction(import.LibraryName, method.Name);
        }
        RequireFunction(Native.Client, Native.LoadChannels);
        RequireFunction(Native.Client, Native.LoadAddin);
        if (!Codecs.AreAvailable)
            throw new LibraryMisfitException("it has no functions to make and free codecs");
    }

    private static void CheckSettings()
    {
        foreach (var name in Enum.GetValues<SettingName>())
        {
            if (Native.Key(name) < 0)
                throw new LibraryMisfitException($"it has no setting {name}");
        }
    }

    private static void RequireFunction(string library, string name)
    {
        if (!Exports(library, name))
            throw new LibraryMisfitException($"{library} has no function {name}");
    }

    private static bool Exports(string library, string name) =>
        NativeLibrary.TryGetExport(NativeLibrary.Load(library), name, out _);
}
