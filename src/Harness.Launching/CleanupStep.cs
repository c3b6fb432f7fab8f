using Harness.Logging;

namespace Harness.Launching;

/// <summary>A step of a clean-up, whose failure must not keep the next step from being tried.</summary>
internal static class CleanupStep
{
    /// <param name="what">Such as "Closing the client".</param>
    /// <returns>What went wrong, which is also logged; null when nothing did.</returns>
    public static async Task<string?> TryAsync(string what, Func<Task> step, TimeSpan limit, TimeProvider? time = null)
    {
        try
        {
            await step().WaitAsync(limit, time ?? TimeProvider.System);
            return null;
        }
        catch (TimeoutException)
        {
            Logs.Launchers.Warn($"{what} took more than {limit.TotalSeconds:0.#} s, and was given up.");
            return $"it took more than {limit.TotalSeconds:0.#} s";
        }
        catch (Exception error)
        {
            Logs.Launchers.Fault(error, $"{what} failed.");
            return Secrets.Hide(error.Message);
        }
    }
}
