using Harness.Monitoring.ProcessMonitor;

namespace Harness.Tests.Monitoring;

public sealed class SpanMapTests
{
    [Fact]
    public void It_tells_names_apart_as_a_dictionary_that_ignores_letter_case_does()
    {
        // Some of these differ by the same bit as a letter's two cases, and are not letters.
        const string Letters = "aAzZ\\|[{@`1éÉжЖıIſs";
        var random = new Random(1);
        var expected = new Dictionary<string, string>(StringComparer.OrdinalIgnoreCase);
        var map = new SpanMap<string>(name => name);
        for (var i = 0; i < 50_000; i++)
        {
            var name = "HKLM"[..random.Next(5)] + new string(random.GetItems(Letters.AsSpan(), random.Next(4)));
            expected.TryAdd(name, name);

            Assert.Equal(expected[name], map.Get(name));
        }
        Assert.Equal(expected.Keys, map.Entries.Select(entry => entry.Name));
    }
}
