using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Results;

/// <param name="OutOfReachMs">How long it did not answer the controller, in all.</param>
/// <param name="Codecs">
/// These and the two rates, which are those of its average session, come only from clients that report them.
/// </param>
public sealed record LauncherFigures(
    string Name,
    int Sessions,
    int Failed,
    double OutOfReachMs,
    double? MaxCpuPercent,
    double? MaxMemoryPercent,
    IReadOnlyList<string> Codecs,
    double? FramesPerSecond,
    double? BytesPerSecond
)
{
    internal static IReadOnlyList<LauncherFigures> Of(RunResult result)
    {
        // The model has no launcher.
        var launched = result.Run.Simulated ? [] : result.Run.Sessions;
        var sessions = launched.ToLookup(session => session.Launcher);
        var samples = result
            .Run.Samples.Where(sample => sample.Role == MachineRole.Launcher && sample.AtMs < result.MeasuredUntilMs)
            .ToLookup(sample => sample.Machine);

        var names = sessions.Select(launcher => launcher.Key).Union(samples.Select(launcher => launcher.Key));
        var inOrder = names.Where(name => name.Length > 0).Order(StringComparer.Ordinal);
        return [.. inOrder.Select(name => OfLauncher(name, [.. sessions[name]], samples[name]))];
    }

    private static LauncherFigures OfLauncher(string name, List<Session> sessions, IEnumerable<Sample> samples)
    {
        IEnumerable<double?> Values(string metric) =>
            samples.Where(sample => sample.Metric == metric).Select(sample => (double?)sample.Value);

        var streams = sessions.FindAll(session => session.Received?.AtMs > session.ConnectedMs);
        var streamedMs = streams.Sum(session => session.Received!.AtMs - session.ConnectedMs!.Value);
        double? seconds = streams.Count == 0 ? null : streamedMs / 1000;
        var codecs = streams.Select(session => session.Received!.Codec).OfType<string>().Distinct();

        return new LauncherFigures(
            name,
            sessions.Count,
            Failed: sessions.Count(session => session.End is SessionEnd.LauncherFailed or SessionEnd.Disconnected),
            OutOfReachMs: Values(Metrics.LauncherOutage).Sum() ?? 0,
            MaxCpuPercent: Values(Metrics.Cpu).Max(),
            MaxMemoryPercent: Values(Metrics.Memory).Max(),
            Codecs: [.. codecs.Order(StringComparer.Ordinal)],
            FramesPerSecond: streams.Sum(session => session.Received!.Frames) / seconds,
            BytesPerSecond: streams.Sum(session => session.Received!.Bytes) / seconds
        );
    }
}
