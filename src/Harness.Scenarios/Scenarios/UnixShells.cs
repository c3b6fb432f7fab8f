namespace Harness.Control.Scenarios;

internal static class UnixShells
{
    public static bool Contains(string program) => program is "sh" or "bash" or "dash" or "zsh" or "ksh";
}
