using Harness.Analysis.Results;
using MathNet.Numerics.Statistics;

namespace Harness.Tests.Analysis;

public sealed class SpreadTests
{
    [Fact]
    public void Percentiles_are_those_of_the_sorted_values_at_any_count_and_with_ties()
    {
        var random = new Random(1);
        for (var count = 1; count <= 1200; count++)
        {
            var different = count % 3 == 0 ? 5 : 1_000_000;
            var values = Enumerable.Range(0, count).Select(_ => (double)random.Next(different)).ToList();
            var sorted = values.Order().ToArray();
            double At(double share) => SortedArrayStatistics.QuantileCustom(sorted, share, QuantileDefinition.R7);

            var expected = new Spread(count, values.Average(), At(0.5), At(0.9), At(0.95), At(0.99), sorted[^1]);
            Assert.Equal(expected, Spread.Of(values));
        }
    }
}
