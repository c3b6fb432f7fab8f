using Harness.Logging;

namespace Harness.Monitoring.VSphere;

/// <summary>Work that a call has started on the server.</summary>
internal static class ServerTask
{
    /// <summary>Waits for it, within the limit.</summary>
    /// <returns>Null unless it has failed.</returns>
    public static async Task<Fault?> FaultOfAsync(
        VSphereSession session,
        ManagedObjectRef? task,
        TimeSpan limit,
        TimeSpan pause,
        TimeProvider time,
        CancellationToken cancel
    )
    {
        var start = time.GetTimestamp();
        while (task is not null && time.GetElapsedTime(start) < limit)
        {
            var info = (await ObjectProperties.OfAsync(session, task, ["info"], cancel))["info"];
            if (info.Text("state") is "success" or null)
                return null;
            if (info.Text("state") is "error")
            {
                var kind = info.At("error.fault").TypeName() ?? "Fault";
                var text = info.Text("error.localizedMessage") ?? "";
                Logs.VSphere.Warn($"{session.Server.Authority}: the task {task.Id} failed: {kind} ({text})");
                return new(kind, text);
            }

            await Task.Delay(pause, time, cancel);
        }

        return null;
    }
}
