namespace Harness.Control.Scenarios;

internal static class UnixShells
{
    public static bool Include(string program) => program is "sh" or "bash" or "dash" or "zsh" or "ksh";
}
