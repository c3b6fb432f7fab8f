using Harness.Analysis.Lists;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Findings;

/// <summary>Responses that follow one another, of which most stand out in the same way.</summary>
/// <param name="Matching">How many of them stand out.</param>
internal sealed record Stretch(IReadOnlyList<Response> Responses, int Matching)
{
    /// <summary>
    /// Those that stand out must outnumber the others by this many, which stalls here and there never do.
    /// </summary>
    private const int LeastExcess = 10;

    private const int LeastWidth = 2;

    public int From => Responses[0].Load;

    public int To => Responses[^1].Load;

    public double Share => (double)Matching / Responses.Count;

    public string Loads => From == To ? $"at {Say.Count(To, "session")}" : $"from {From:#,0} to {To:#,0} sessions";

    public double LongestMs => Responses.Max(response => response.Ms);

    /// <summary>Such as "40 of 52 responses".</summary>
    public string DescribeCount() => $"{Matching:#,0} of {Say.Count(Responses.Count, "response")}";

    /// <summary>
    /// Finds the stretch where the responses that stand out outnumber the others most: the greatest rise of a running
    /// sum.
    /// </summary>
    public static Stretch? Find(IReadOnlyList<Response> byLoad, Func<Response, bool> standsOut)
    {
        var best = 0..0;
        var bestExcess = 0;
        var start = 0;
        var excess = 0;
        for (var i = 0; i < byLoad.Count; i++)
        {
            excess += standsOut(byLoad[i]) ? 1 : -1;
            if (excess <= 0)
            {
                excess = 0;
                start = i + 1;
            }
            else if (excess > bestExcess)
            {
                bestExcess = excess;
                best = start..(i + 1);
            }
        }
        if (bestExcess < LeastExcess)
            return null;

        var responses = byLoad.Slice(best);
        return new Stretch(responses, responses.Count(standsOut));
    }

    /// <summary>A freeze of some seconds makes many responses slow, but only at a load or two.</summary>
    public bool IsWiderThan(double sessions) => To - From >= Math.Max(LeastWidth, sessions);
}
