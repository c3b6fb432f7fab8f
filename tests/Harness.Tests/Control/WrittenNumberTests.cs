using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Analysis.Sizing;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Control.Yaml;
using Harness.Protocol;
using Harness.Protocol.Settings;

namespace Harness.Tests.Control;

public sealed class WrittenNumberTests
{
    [Theory]
    [InlineData(
        "host_price",
        "18.000",
        "--host-price must be written as 18000 or as 18, because 18.000 can mean either."
    )]
    [InlineData(
        "host_price",
        "18,000",
        "--host-price must be written as 18000 or as 18, because 18,000 can mean either."
    )]
    [InlineData("host_price", "7.450", "written as 7450 or as 7.45,")]
    [InlineData("host_price", "124.999", "written as 124999 or as 124.9990,")]
    [InlineData("host_price", "18.000,50", "with no mark between the thousands")]
    [InlineData("host_price", "1,250,000", "with no mark between the thousands")]
    [InlineData("host_price", "18 000", "with no mark between the thousands")]
    [InlineData("host_price", "18000,5", "with a point as its decimal mark")]
    [InlineData("host_price", "10%", "It is not a percentage")]
    [InlineData("users", "3.000", "written as 3000 or as 3,")]
    [InlineData("users", "12,500", "written as 12500 if you mean that, because 12,500 can also mean 12.5.")]
    [InlineData("max_logon", "30.000ms", "written as 30000ms or as 30ms,")]
    [InlineData("max_logon", "1,500s", "written as 1500s or as 1.5s,")]
    public void A_sizing_flag_that_could_be_misread_is_refused(string name, string text, string expected) =>
        Assert.Contains(expected, Assert.Throws<BadInputException>(() => Flag(name, text)).Message);

    [Theory]
    [InlineData("18000", 18000)]
    [InlineData("0.125", 0.125)]
    [InlineData("1.5", 1.5)]
    [InlineData("18.50", 18.5)]
    [InlineData("18000.000", 18000)]
    [InlineData("124.9990", 124.999)]
    [InlineData("1.800e4", 18000)]
    public void A_price_with_one_reading_is_taken(string text, double price) =>
        Assert.Equal(price, Flag("host_price", text).HostPrice);

    [Theory]
    [InlineData("price: 18.000", "s.yaml:1:8: price must be written as 18000 or as 18,")]
    [InlineData("price: 18,000", "s.yaml:1:8: price must be written as 18000 or as 18,")]
    [InlineData("{ price: 9,500, factor: 2 }", "s.yaml:1:10: price must be written as 9500 or as 9.5,")]
    [InlineData("{ price: 1,000,000 }", "no mark between the thousands")]
    [InlineData("{ headroom: 12,5% }", "with a point as its decimal mark")]
    [InlineData("{ wait: 2,500ms }", "written as 2500ms or as 2.5ms,")]
    [InlineData("{ price: 9, 500 }", "unknown key '500'")]
    [InlineData("size: 2.048KB", "written as 2048KB or as 2.0480KB,")]
    [InlineData("growth: 1.000%", "written as 1000% or as 1%,")]
    [InlineData("factor: 150%", "It is not a percentage")]
    [InlineData("headroom: 20", "20 is 2,000%. If you mean 20 percent, write 20% or 0.2.")]
    [InlineData("growth: 12.5", "12.5 is 1,250%. If you mean 12.5 percent, write 12.5% or 0.125.")]
    [InlineData("headroom: 96%", "must be from 0 to 0.95 as a fraction, or from 0% to 95%.\n")]
    [InlineData("headroom: 200", "must be from 0 to 0.95 as a fraction, or from 0% to 95%.\n")]
    [InlineData("headroom: '%'", "a percentage such as 20%")]
    [InlineData("headroom: 10%%", "a percentage such as 20%")]
    [InlineData("counters: { cpu: 85 }", "counters.cpu must be from 0 to 1")]
    [InlineData("counters: 0.5", "counters must hold names")]
    public void A_value_in_a_file_that_could_be_misread_is_one_mistake(string yaml, string expected) =>
        Assert.Contains(expected, Assert.Single(Assert.Throws<BadInputException>(() => Read(yaml)).Problems));

    [Fact]
    public void Each_share_of_a_sizing_takes_a_percentage()
    {
        Assert.Equal(0.1, Flag("growth", "10%").Growth);
        Assert.Equal(0.25, Flag("headroom", "25%").Headroom);
        Assert.Equal(0.7, Flag("concurrency", "70%").Concurrency);
        Assert.Equal(0.8, Flag("max_cpu", "80 %").MaxCpu);
        Assert.Equal(0.95, Flag("max_memory", "95%").MaxMemory);
    }

    [Fact]
    public void Each_key_that_is_described_as_a_share_takes_a_percentage()
    {
        var sections = new HashSet<Type> { typeof(Scenario) };
        var toRead = new Queue<Type>(sections);
        var shares = new List<Key>();
        while (toRead.TryDequeue(out var section))
        {
            foreach (var key in Key.Of(section))
            {
                var type = Key.ItemOf(key.Type) ?? Key.ValueOf(key.Type) ?? key.Type;
                if (type == typeof(double) && key.Description.StartsWith("The share", StringComparison.Ordinal))
                    shares.Add(key);
                if (sections.Add(type))
                    toRead.Enqueue(type);
            }
        }

        Assert.InRange(shares.Count, 8, 100);
        Assert.Empty(shares.Where(key => !key.IsShare).Select(key => key.Name));
    }

    [Fact]
    public void Three_decimals_are_taken_where_nobody_means_thousands()
    {
        var read = Read("{ factor: 1.050,wait: 1.500s,size: 1.500GB,headroom: 12.500%,growth: 1.250 }");

        Assert.Equal(1.05, read.Factor);
        Assert.Equal(TimeSpan.FromMilliseconds(1500), read.Wait);
        Assert.Equal(1536L << 20, read.Size);
        Assert.Equal(0.125, read.Headroom);
        Assert.Equal(1.25, read.Growth);
    }

    [Fact]
    public void A_reading_that_is_in_range_but_beyond_life_does_not_count()
    {
        var capacity = new NumberRule(NumberKind.Any, 1, 1_000_000) { MostLikely = 10_000 };

        Assert.Equal(169.125, capacity.Read("169.125").Value);
        Assert.Null(capacity.Read("1.200").Value);
    }

    [Fact]
    public void A_stored_time_with_three_decimals_still_opens() =>
        Assert.Equal(1.125, StoredJson.Read<TimeSpan>("\"1.125ms\"").TotalMilliseconds, 0.001);

    [Fact]
    public void Each_percentage_is_exactly_its_fraction()
    {
        var share = new NumberRule(NumberKind.Share, 0, 1);
        for (var tenths = 0; tenths < 1000; tenths++)
        {
            var fraction = double.Parse($"0.{tenths:000}");
            Assert.Equal(fraction, share.Read($"{tenths / 10}.{tenths % 10}%").Value);
            Assert.Equal(fraction, share.Read($"{tenths / 10}.{tenths % 10} %").Value);
        }
    }

    [Fact]
    public void Both_spellings_that_a_refusal_offers_are_taken()
    {
        var price = new NumberRule(NumberKind.Any, 0, 1e12);
        for (var thousands = 1000; thousands < 1_000_000; thousands += 997)
        {
            var written = $"{thousands / 1000}.{thousands % 1000:000}";
            var readings = TwoReadings.Of(written)!;

            Assert.Null(price.Read(written).Value);
            Assert.Equal(thousands, price.Read(readings.Thousands).Value);
            Assert.Equal(double.Parse(written), price.Read(readings.Fractional).Value);
        }
    }

    [Fact]
    public void Names_of_the_users_choice_may_hold_dots_and_shares_and_an_override_wins()
    {
        var read = Read(
            "counters: { physical.cpu: 85%, memory: 0.9, disk: 5% }\nparts: { search: { headroom: 1% } }",
            "counters.physical.cpu",
            "70%"
        );

        var expected = new Dictionary<string, double>
        {
            ["physical.cpu"] = 0.7,
            ["memory"] = 0.9,
            ["disk"] = 0.05,
        };
        Assert.Equal(expected, read.Counters);
        Assert.Equal(0.01, read.Parts!["search"].Headroom);
    }

    private static SizingPlan Flag(string name, string text) => SizingKeys.Override(new SizingPlan(), [(name, text)]);

    private static Settings Read(string yaml, string? key = null, string? value = null)
    {
        var errors = new SettingErrors();
        var root = NodeReader.Read(yaml, new Source("s.yaml", "", yaml.Split('\n')), errors)!;
        if (key is not null)
            root = root.Set(key.Split('.'), new Scalar(value, root.Origin));
        var settings = new Binder(errors).Bind<Settings>(root);
        errors.ThrowIfAny();
        return settings;
    }

    private sealed record Settings
    {
        [Description("A price."), Range(0, 1e12)]
        public double Price { get; init; }

        [Description("A factor."), Range(1.05, 1000)]
        public double Factor { get; init; }

        [Description("A share."), Range(0, 0.95), Share]
        public double Headroom { get; init; }

        [Description("A share that may pass the whole."), Range(0, 10), Share]
        public double Growth { get; init; }

        [Description("A time.")]
        public TimeSpan Wait { get; init; }

        [Description("A size."), Bytes]
        public long Size { get; init; }

        [Description("Shares by name."), Range(0, 1), Share]
        public IReadOnlyDictionary<string, double>? Counters { get; init; }

        [Description("Records by name.")]
        public IReadOnlyDictionary<string, Settings>? Parts { get; init; }
    }
}
