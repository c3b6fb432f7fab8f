using Harness.Protocol.Workloads;

namespace Harness.Workloads;

/// <summary>The agent starts itself as the probe's application and as its editor.</summary>
internal static class AgentProgram
{
    public const string OpenMode = "open";
    public const string EditorMode = "editor";

    public static string[] Command(params string[] arguments)
    {
        var program = Environment.ProcessPath!;
        var isHosted = Path.GetFileNameWithoutExtension(program) == "dotnet";
        return isHosted ? [program, Environment.GetCommandLineArgs()[0], .. arguments] : [program, .. arguments];
    }

    /// <param name="folder">Where its Open dialog starts.</param>
    public static StartApplication StartEditor(string folder) => new() { Command = Command(EditorMode, folder) };
}
