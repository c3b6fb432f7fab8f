using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;
using Harness.Control.Studies;

namespace Harness.Tests.Analysis;

/// <summary>Synthetic studies.</summary>
internal static class Studies
{
    public static readonly Figure CapacityFigure = new("capacity", "capacity", "", Direction.Higher);

    /// <summary>A negative capacity stands for "at least" that many.</summary>
    public static Configuration Given(string name, params double[] capacities) =>
        new(
            name,
            [
                .. capacities.Select(
                    (value, i) =>
                        new Replicate($"{i + 1}")
                        {
                            Given = [new Reading(CapacityFigure, Math.Abs(value), value < 0)],
                            PhysicalHosts = 1,
                        }
                ),
            ]
        );

    /// <summary>Three runs around a knee, an hour apart from <paramref name="firstHour"/> on, or two hours if they are to interleave.</summary>
    public static Configuration Ramps(
        string name,
        int knee = 40,
        double scale = 1,
        int firstHour = 0,
        int apartHours = 2,
        Func<Run, Run>? change = null
    ) =>
        new(
            name,
            [
                .. Enumerable
                    .Range(0, 3)
                    .Select(i =>
                    {
                        var run = Synthetic.Ramp(
                            knee: knee + i - 1,
                            scale: scale * (1 + (0.001 * i) + (0.0001 * firstHour))
                        );
                        run = run.With(
                            _ => true,
                            session =>
                                session with
                                {
                                    ConnectedMs = session.ConnectedMs + i,
                                    StartedMs = session.StartedMs - i,
                                    ReadyMs = session.ReadyMs - (2 * i),
                                }
                        ) with
                        {
                            Started = run.Started!.Value.AddHours(firstHour + (apartHours * i)),
                            Setup = new RunSetup
                            {
                                PhysicalHosts = 1,
                                LaunchesPerMinute = 6,
                                Invocation = ["my farm.yaml"],
                                Settings = new Dictionary<string, string> { ["ramp.sessions"] = "50" },
                            },
                        };
                        return Replicate.Of($"{name}-{i + 1}", RunAnalysis.Analyze(change?.Invoke(run) ?? run));
                    }),
            ]
        );

    public static Configuration Each(this Configuration configuration, Func<Replicate, Replicate> change) =>
        configuration with
        {
            Runs = [.. configuration.Runs.Select(change)],
        };

    public static Configuration OnHosts(this Configuration configuration, int physicalHosts) =>
        configuration.Each(run => run with { PhysicalHosts = physicalHosts });

    /// <summary>A file of <c>tests/cases/answers</c>.</summary>
    public static Study Case(string file) =>
        StudySource.Open([Repository.PathOf($"tests/cases/answers/{file}")], new StudyOptions { PhysicalHosts = 1 });

    public static Study Of(params Configuration[] configurations) => new("synthetic", configurations);

    public static Comparison Compare(params Configuration[] configurations) =>
        StudyAnalysis.Compare(Of(configurations));

    public static Run WithSetting(this Run run, string key, string value) =>
        run with
        {
            Setup = run.Setup with { Settings = new Dictionary<string, string>(run.Setup.Settings) { [key] = value } },
        };
}
