using System.Text.RegularExpressions;

namespace Harness.Monitoring.VSphere;

internal static partial class CpuModels
{
    /// <summary>
    /// Whether ESXi's side-channel options act on this CPU: Intel's up to Skylake leak between a core's threads, and
    /// later ones and AMD's do not.
    /// </summary>
    /// <returns>Null when its name does not tell.</returns>
    public static bool? LeaksAcrossThreads(string? name)
    {
        if (name is null)
            return null;
        if (Fixed().IsMatch(name))
            return false;
        return Affected().IsMatch(name) ? true : null;
    }

    [GeneratedRegex(
        @"\bAMD\b|\b(Bronze|Silver|Gold|Platinum) [3-9][2-9][0-9]{2}|Xeon\S* 6[3-9][0-9]{2}[EP]\b",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Fixed();

    [GeneratedRegex(
        @"\b(Bronze|Silver|Gold|Platinum) [3-9]1[0-9]{2}"
            + @"|Xeon.*\b(E[357]- ?[0-9]{4}|[ELX][57][56][0-9]{2}|D-(15|16|21)[0-9]{2})",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Affected();
}
