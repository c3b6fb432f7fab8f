using Harness.Analysis.Farms;
using Harness.Control.Yaml;

namespace Harness.Control.Studies;

/// <summary>What a farm's keys must agree on.</summary>
internal sealed class FarmRules(FarmPlan plan, Binder binder)
{
    private const int MostPersonas = 20;
    private const int MostSites = 20;
    private const int MostItems = 100;
    private const int LongestName = 100;

    /// <summary>A name without a value would be left out, and its users with it.</summary>
    public static void CheckForEmptyEntries(Node root, SettingErrors errors)
    {
        static IEnumerable<Entry> EntriesOf(Node? parent, string key) =>
            ((parent as Mapping)?[key] as Mapping)?.Entries ?? [];

        void Refuse(IEnumerable<Entry> entries, string advice)
        {
            foreach (var entry in entries.Where(entry => entry.Value is Scalar { Text: null }))
                errors.Add(entry.KeyOrigin, $"'{entry.Key}' has no value. {advice}");
        }

        Refuse(EntriesOf(root, "personas"), "Give it a capacity, or from.");
        Refuse(EntriesOf(root, "sites"), "Give it users, or {} for a standby site.");
        Refuse(EntriesOf(root, "sites").SelectMany(site => EntriesOf(site.Value, "users")), "Give a number of users.");
    }

    /// <summary>A site may spell a persona in another letter case.</summary>
    public static FarmPlan WithPersonasSpelling(FarmPlan plan)
    {
        SitePlan Respell(SitePlan site) =>
            site with
            {
                Users = site.Users.ToDictionary(each => FindPersona(plan, each.Key)!, each => each.Value),
            };
        return plan with { Sites = plan.Sites.ToDictionary(site => site.Key, site => Respell(site.Value)) };
    }

    public void Check(Func<PersonaPlan, List<string>> pathsOf)
    {
        CheckNames("personas", plan.Personas.Keys, MostPersonas);
        CheckNames("sites", plan.Sites.Keys, MostSites);
        foreach (var (name, persona) in plan.Personas)
            CheckPersona(name, persona, pathsOf(persona));
        foreach (var (name, site) in plan.Sites)
            CheckSite(name, site);

        if (plan.Sites.Values.All(site => site.Users.Values.All(users => users == 0)))
            binder.Report("sites", "no site has any users.");
        if (plan is { Failover: Failover.Site, Sites.Count: 1 } && binder.IsValid("sites"))
            binder.Report("failover", "failover: site needs at least two sites.");
        if (plan.Items.Count > MostItems)
            binder.Report("items", $"a farm may have up to {MostItems} items.");
    }

    private static string? FindPersona(FarmPlan plan, string name) =>
        plan.Personas.Keys.FirstOrDefault(known => known.Equals(name, StringComparison.OrdinalIgnoreCase));

    private void CheckNames(string path, IEnumerable<string> any, int most)
    {
        var names = any.ToList();
        if (names.Count > most)
            binder.Report(path, $"a farm may have up to {most} {path}.");
        foreach (var name in names.Where(name => name.Trim().Length is 0 or > LongestName))
            binder.Report($"{path}.{name}", $"a name in {path} must have 1 to {LongestName} characters.");
        RefuseDuplicates(path, names);
    }

    private void RefuseDuplicates(string path, IEnumerable<string> names)
    {
        var groups = names.GroupBy(name => name, StringComparer.OrdinalIgnoreCase);
        foreach (var alike in groups.Where(group => group.Count() > 1))
            binder.Report($"{path}.{alike.Last()}", $"{path} has '{alike.Key}' twice, in different letter case.");
    }

    private void CheckPersona(string name, PersonaPlan persona, List<string> paths)
    {
        var path = $"personas.{name}";
        var hasCapacity = persona.Capacity is not null;
        var hasRuns = persona.From is not null;
        if (hasCapacity == hasRuns)
            binder.Report(path, $"persona {name} needs either capacity or from.");
        if (persona is { From: null, Configuration: not null })
            binder.Report($"{path}.configuration", "a configuration is taken from runs, so it needs from.");
        if (persona is { From: null, PhysicalHosts: not null })
            binder.Report($"{path}.physical_hosts", "a capacity is that of one physical host, so this needs from.");
        if (paths.Find(each => !Path.Exists(each)) is { } missing)
            binder.Report($"{path}.from", $"{missing} does not exist. The path is relative to this file.");
    }

    private void CheckSite(string name, SitePlan site)
    {
        var path = $"sites.{name}";
        RefuseDuplicates($"{path}.users", site.Users.Keys);
        foreach (var unknown in site.Users.Keys.Where(persona => FindPersona(plan, persona) is null))
        {
            if (plan.Personas.Count > 0 && binder.IsValid($"personas.{unknown}"))
            {
                var suggestion = Suggestions.Hint(unknown, [.. plan.Personas.Keys]);
                binder.Report($"{path}.users.{unknown}", $"there is no persona '{unknown}'. {suggestion}");
            }
        }

        var perCore = plan.Items.FirstOrDefault(item => item.Per == Driver.Core);
        if (perCore is not null && plan.HostAt(name).Cores is null)
        {
            var host = site.Host is null ? "host" : $"{path}.host";
            binder.Report($"{host}.cores", $"{perCore.Name} is priced per core, so {host}.cores is needed.");
        }
    }
}
