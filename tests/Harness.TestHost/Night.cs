using Harness.Analysis.Comparisons;
using Harness.Analysis.Dwells;
using Harness.Analysis.Saturation;
using Harness.Analysis.Steering;
using Harness.Analysis.Stopping;

namespace Harness.TestHost;

/// <summary>
/// An experiment of dwells on two test hosts, which the product's stopping rule ends within 12 hours.
/// </summary>
internal sealed class Night(HostDesign reference, HostDesign contender, double firstGuess, Random random)
{
    private const int MostTries = 2;

    private static readonly TimeSpan Budget = TimeSpan.FromHours(12);
    private static readonly TimeSpan BetweenRuns = TimeSpan.FromMinutes(27);
    private static readonly StoppingRule Rule = new(Margin: 0.03);

    private readonly Side _reference = new(reference);
    private readonly Side _contender = new(contender);
    private TimeSpan _spent;

    public NightEnd Run()
    {
        for (var round = 1; ; round++)
        {
            var first = round % 2 == 1 ? _reference : _contender;
            var second = round % 2 == 1 ? _contender : _reference;
            Measure(first, second);
            Measure(second, first);
            if (round < StoppingRule.LeastRounds)
                continue;

            var isLast = StoppingRule.IsLast(round, Budget - _spent, _spent / round);
            var look = Rule.Look(round, isLast, _reference.Capacities, _contender.Capacities);
            if (look.Verdict is { } verdict)
                return new NightEnd(verdict, look.Ratio!.Value, _spent);
        }
    }

    private void Measure(Side side, Side other)
    {
        var guess = NextGuess.FromResults(side.Results, [other.Results]) ?? firstGuess;
        for (var tries = 0; tries < MostTries; tries++)
        {
            var result = new HostDwell(side.Design, guess, random).Run();
            _spent += BetweenRuns + HostDwell.LengthOf(result);
            if (result.Valid)
                side.Capacities.Add(result.Capacity);
            if (result.Dwell is not { Rejection: DwellResult.GuessTooHigh, Mean: { } mean })
                return;
            guess = mean;
        }
    }

    private sealed record Side(HostDesign Design)
    {
        public List<Capacity> Capacities { get; } = [];

        public List<double> Results => Capacities.ConvertAll(capacity => capacity.Sessions!.Value);
    }
}

internal sealed record NightEnd(Verdict Verdict, double Ratio, TimeSpan Length);
