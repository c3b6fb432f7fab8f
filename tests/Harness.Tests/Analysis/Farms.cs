using System.Text.Json;
using CsCheck;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Farms;
using Harness.Control.Studies;

namespace Harness.Tests.Analysis;

/// <summary>Farms for tests.</summary>
internal static class Farms
{
    public static string TwoSites => File.ReadAllText(Repository.PathOf("scenarios/farms/two-sites.yaml"));

    /// <summary>Up to three personas and four sites, some of them without users.</summary>
    public static Gen<FarmPlan> Any { get; } = Gen.Int.Select(seed => Draw(new Random(seed)));

    public static FarmDesign Read(string yaml)
    {
        using var scratch = new Scratch();
        return FarmFile.Design(scratch.Write("farm.yaml", yaml), [], new StudyOptions());
    }

    public static FarmDesign Design(FarmPlan plan) => FarmDesigner.Design(plan, new Dictionary<string, Comparison>());

    public static string Print(FarmPlan plan) => JsonSerializer.Serialize(plan);

    private static FarmPlan Draw(Random random)
    {
        bool Sometimes() => random.Next(3) == 0;
        PersonaPlan Persona() =>
            new()
            {
                Capacity = random.Next(20, 300),
                Concurrency = Sometimes() ? random.Next(5, 10) / 10.0 : null,
                Growth = Sometimes() ? random.Next(1, 5) / 10.0 : null,
                Vm = new VmModel { PerHost = Sometimes() ? null : random.Next(1, 10) },
            };

        var personas = Enumerable.Range(1, random.Next(1, 4)).ToDictionary(number => $"p{number}", _ => Persona());
        SitePlan Site(bool hasUsers) =>
            new()
            {
                Users = personas.Keys.ToDictionary(
                    name => name,
                    _ => !hasUsers && Sometimes() ? 0 : random.Next(1, 3000)
                ),
                HostPrice = Sometimes() ? 9999.5 : null,
            };

        var sites = Enumerable
            .Range(1, random.Next(1, 5))
            .ToDictionary(number => $"s{number}", number => Site(number == 1));
        return new FarmPlan
        {
            Personas = personas,
            Sites = sites,
            Headroom = random.Next(0, 5) / 10.0,
            Spares = random.Next(0, 3),
            Pools = Sometimes() ? Pooling.Separate : Pooling.Shared,
            Failover = sites.Count > 1 && !Sometimes() ? Failover.Site : Failover.None,
            DuringFailover = Sometimes() ? new() { Headroom = 0.1, Spares = 0 } : new(),
            HostPrice = 18_000,
            Host = new HostModel { Cores = 64 },
            Items =
            [
                .. Enum.GetValues<Driver>()
                    .Select(per => new PricedItem
                    {
                        Name = $"{per}",
                        Per = per,
                        Price = random.Next(1, 500),
                        Yearly = Sometimes(),
                    }),
            ],
        };
    }
}
