using System.Diagnostics;

namespace Harness.EndToEnd;

internal static class Wait
{
    /// <summary>It only keeps a broken build from hanging.</summary>
    private static readonly TimeSpan Deadline = TimeSpan.FromMinutes(2);

    /// <param name="otherwise">The message with which the test fails at the deadline.</param>
    public static async Task Until(Func<bool> condition, Func<string> otherwise)
    {
        var waited = Stopwatch.StartNew();
        while (!condition())
        {
            if (waited.Elapsed > Deadline)
                Assert.Fail(otherwise());
            await Task.Delay(100);
        }
    }
}
