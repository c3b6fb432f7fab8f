using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Results;

/// <param name="OutOfReachMs">How long it did not answer the controller, in all.</param>
/// <param name="Codecs">With the two rates, which are those of its average session: only from clients that tell.</param>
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
        var sessions = result.Run.Simulated
            ? Array.Empty<Session>().ToLookup(_ => "")
            : result.Run.Sessions.ToLookup(session => session.Launcher);
        var samples = result
            .Run.Samples.Where(sample => sample.Role == MachineRole.Launcher && sample.AtMs < result.MeasuredUntilMs)
            .ToLookup(sample => sample.Machine);
        IEnumerable<double?> Values(string name, string metric) =>
            samples[name].Where(sample => sample.Metric == metric).Select(sample => (double?)sample.Value);
        return
        [
            .. from name in sessions
                .Select(launcher => launcher.Key)
                .Union(samples.Select(launcher => launcher.Key))
                .Order(StringComparer.Ordinal)
            where name.Length > 0
            let streams = sessions[name].Where(session => session.Received?.AtMs > session.ConnectedMs).ToList()
            let seconds = streams.Count == 0
                ? (double?)null
                : streams.Sum(session => session.Received!.AtMs - session.ConnectedMs!.Value) / 1000
            select new LauncherFigures(
                name,
                sessions[name].Count(),
                sessions[name].Count(session => session.End is SessionEnd.LauncherFailed or SessionEnd.Disconnected),
                Values(name, Metrics.LauncherOutage).Sum() ?? 0,
                Values(name, Metrics.Cpu).Max(),
                Values(name, Metrics.Memory).Max(),
                [
                    .. streams
                        .Select(session => session.Received!.Codec)
                        .OfType<string>()
                        .Distinct()
                        .Order(StringComparer.Ordinal),
                ],
                streams.Sum(session => session.Received!.Frames) / seconds,
                streams.Sum(session => session.Received!.Bytes) / seconds
            ),
        ];
    }
}
