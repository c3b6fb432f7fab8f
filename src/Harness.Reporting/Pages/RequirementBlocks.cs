using Harness.Analysis;
using Harness.Analysis.Farms;

namespace Harness.Reporting.Pages;

/// <summary>What a farm was asked to carry, and what was taken for granted.</summary>
internal static class RequirementBlocks
{
    public static Block[] Of(FarmDesign farm) =>
        [
            new Paragraph("Everything in this section was given, or is a default. None of it was measured."),
            Users(farm),
            new Table([], [.. Rules(farm.Plan)], TextColumns: 2, "Rules of the design"),
        ];

    private static Table Users(FarmDesign farm)
    {
        var rows =
            from site in farm.Sites
            from own in site.Personas
            where own.Users > 0
            let persona = farm.Personas.First(each => each.Name == own.Name)
            select new[]
            {
                site.Name,
                own.Name,
                Say.Number(own.Users),
                Say.Share(persona.Growth),
                Say.Share(persona.Concurrency),
                Say.Number(own.PeakUsers),
            };
        string[] total = ["All", "", Say.Number(farm.Users), "", "", Say.Number(farm.PeakUsers)];
        string[] head = ["Site", "Persona", "Users today", "Growth", "Logged on at once", "Users at the peak"];
        return new Table(
            head,
            [.. rows, total],
            TextColumns: 2,
            "Users. Each peak is rounded up, and the sum only once for a site"
        )
        {
            HasTotal = true,
        };
    }

    private static IEnumerable<string[]> Rules(FarmPlan plan)
    {
        var isShared = plan.Pools == Pooling.Shared;
        yield return ["Headroom", $"{Say.Share(plan.Headroom)} of the capacity is kept free"];
        var limits = Limits(plan);
        if (limits.Count > 0)
            yield return ["Limits", string.Join(", ", limits)];
        var owner = isShared ? "site" : "pool";
        yield return ["Spares", $"{Say.Count(plan.Spares, "host")} for each {owner}"];
        if (plan.Personas.Count > 1)
            yield return
            [
                "Pools",
                isShared ? "The personas share a site's hosts" : "Each persona has hosts of its own",
            ];
        yield return ["Loss of a site", LossOfSite(plan)];
        if (plan.LogonWindow is { } window)
            yield return ["Logon rush", $"All users log on within {Say.Time(window.TotalMilliseconds)}"];
        var reconnect = Say.Time(plan.TimeToReconnect().TotalMilliseconds);
        yield return ["After a failure", $"The users who lost their sessions log on again within {reconnect}"];
        if (plan.Items.Any(item => item.Yearly))
            yield return ["Yearly items", $"Paid for {Say.Count(plan.Years, "year")}"];
    }

    private static List<string> Limits(FarmPlan plan)
    {
        string?[] limits =
        [
            plan.MaxCpu is < 1 and { } cpu ? $"CPU up to {Say.Share(cpu)}" : null,
            plan.MaxMemory is < 1 and { } memory ? $"memory up to {Say.Share(memory)}" : null,
            plan.MaxLogon is { } logon ? $"logons up to {Say.Time(logon.TotalMilliseconds)}" : null,
        ];
        return [.. limits.OfType<string>()];
    }

    private static string LossOfSite(FarmPlan plan) =>
        plan.Failover == Failover.None
            ? "Not provided for"
            : "The other sites share its users, in proportion to their own. Each then keeps "
                + $"{Say.Share(plan.FailoverHeadroom())} headroom and {Say.Count(plan.FailoverSpares(), "spare")}";
}
