using MathNet.Numerics.Distributions;

namespace Harness.TestHost;

/// <summary>
/// Cores that all jobs share equally, in virtual time. Their speed wanders, and now and then they freeze.
/// </summary>
internal sealed class SharedCores
{
    private const double TickMs = 5000;
    private const double JitterMemoryMs = 120_000;
    private const double DriftMemoryMs = 900_000;
    private const double FreezeEveryMs = 1_200_000;

    private readonly HostDesign _design;
    private readonly Random _random;
    private readonly double _boot;
    private readonly PriorityQueue<Action, double> _timers = new();

    /// <summary>By the value of <see cref="_servedMs"/> at which each is done.</summary>
    private readonly PriorityQueue<Action, double> _jobs = new();

    private double _servedMs;
    private double _jitter;
    private double _drift;
    private int _freezes;

    public SharedCores(HostDesign design, Random random)
    {
        _design = design;
        _random = random;
        _boot = Normal.Sample(random, 0, design.Case.Boot);
        _jitter = Normal.Sample(random, 0, design.Case.Jitter);
        _drift = Normal.Sample(random, 0, design.Case.Drift);
        Tick();
    }

    public double NowMs { get; private set; }

    public double Speed { get; private set; }

    public double Between(double least, double most) => double.Lerp(least, most, _random.NextDouble());

    /// <summary>A factor with a mean of 1.</summary>
    public double Factor(double deviation) => LogNormal.Sample(_random, -deviation * deviation / 2, deviation);

    public void After(double ms, Action then) => _timers.Enqueue(then, NowMs + ms);

    public void Work(double ms, Action then) => _jobs.Enqueue(then, _servedMs + ms);

    public void RunUntil(double endMs)
    {
        while (NowMs < endMs)
        {
            var rate = _freezes > 0 ? 0 : Speed * Math.Min(1, (double)_design.Cores / Math.Max(1, _jobs.Count));
            var doneMs = double.PositiveInfinity;
            if (rate > 0 && _jobs.TryPeek(out _, out var doneAt))
                doneMs = NowMs + (Math.Max(0, doneAt - _servedMs) / rate);
            _timers.TryPeek(out _, out var timerMs);

            var nextMs = Math.Min(endMs, Math.Min(doneMs, timerMs));
            _servedMs += rate * (nextMs - NowMs);
            NowMs = nextMs;
            if (nextMs == doneMs)
                _jobs.Dequeue()();
            else if (nextMs == timerMs)
                _timers.Dequeue()();
        }
    }

    private void Tick()
    {
        _jitter = Wander(_jitter, _design.Case.Jitter, JitterMemoryMs);
        _drift = Wander(_drift, _design.Case.Drift, DriftMemoryMs);
        Speed = _design.Speed * Math.Exp(_boot + _jitter + _drift);
        if (_random.NextDouble() < TickMs / FreezeEveryMs)
        {
            _freezes++;
            After(_design.MarginMs * Between(3, 15), () => _freezes--);
        }
        After(TickMs, Tick);
    }

    private double Wander(double value, double deviation, double memoryMs)
    {
        var kept = Math.Exp(-TickMs / memoryMs);
        return (kept * value) + Normal.Sample(_random, 0, deviation * Math.Sqrt(1 - (kept * kept)));
    }
}
