using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Cli;

/// <summary>The first and the last lines of a command's log.</summary>
internal static partial class CommandLog
{
    public static string System =>
        $"vdi-harness {Product.Version} on {RuntimeInformation.OSDescription}, {RuntimeInformation.OSArchitecture}, "
        + $"{RuntimeInformation.FrameworkDescription}, {Environment.ProcessorCount} CPUs";

    public static void Start(IEnumerable<string> arguments)
    {
        Logs.Controller.Info($"{System}. Process {Environment.ProcessId}.");
        Logs.Controller.Info($"Arguments: {string.Join(' ', arguments.Select(WithoutSecrets))}");
    }

    public static void End(Reply reply)
    {
        if (reply.Lines.Any())
            Logs.Controller.Info(string.Join('\n', reply.Lines));
        foreach (var warning in reply.Warnings)
            Logs.Controller.Warn(warning);
        Logs.Controller.Info($"The command ends with exit code {reply.ExitCode}.");
    }

    /// <summary>No argument takes a password, but one may have been typed there by mistake.</summary>
    internal static string WithoutSecrets(string argument)
    {
        var withoutLogin = LoginInAddress().Replace(argument, "***@");
        return AfterPasswordKey().Replace(withoutLogin, "***");
    }

    [GeneratedRegex(@"(?<=://|address[=:] ?|server[=:] ?)(?![a-z]+://)\S*@")]
    private static partial Regex LoginInAddress();

    [GeneratedRegex(
        @"(?<=(password|passwd|secret|token|/p)['""]?\s*[=:]).+",
        RegexOptions.IgnoreCase | RegexOptions.Singleline
    )]
    private static partial Regex AfterPasswordKey();
}
