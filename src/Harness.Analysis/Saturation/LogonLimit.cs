using Harness.Analysis.Load;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Saturation;

/// <summary>
/// Logons that fail after they have slowed down. Failures with no slowdown are a cap or a licence, not capacity.
/// </summary>
internal static class LogonLimit
{
    /// <summary>The limit is met by this many failures among the recent logons.</summary>
    private const int LeastFailures = 2;
    private const int Recent = 20;

    /// <summary>Logons have slowed down when the latest few take twice as long as the first few.</summary>
    private const int FirstFew = 5;
    private const int LatestFew = 3;

    public static Capacity? Find(IReadOnlyList<Session> sessions, CountOverTime load)
    {
        var logons = sessions
            .Where(session => IsHostFailure(session) || session.LogonMs is not null)
            .OrderBy(session => session.LaunchedMs)
            .ToList();
        var times = new List<double>();
        for (var i = 0; i < logons.Count; i++)
        {
            if (!IsHostFailure(logons[i]))
            {
                times.Add(logons[i].LogonMs!.Value);
                continue;
            }

            var failures = logons[Math.Max(0, i + 1 - Recent)..(i + 1)].Where(IsHostFailure).ToList();
            if (failures.Count >= LeastFailures && HasDoubled(times))
                return new Capacity(load.At(failures[0].LaunchedMs), Reached: true, Limit.Logon);
        }

        return null;
    }

    private static bool IsHostFailure(Session session) => session.End is SessionEnd.Refused or SessionEnd.TimedOut;

    private static bool HasDoubled(List<double> times) =>
        times.Count > FirstFew && times.TakeLast(LatestFew).Median() >= 2 * times.Take(FirstFew).Median();
}
