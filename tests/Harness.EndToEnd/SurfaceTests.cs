using System.Reflection;
using System.Text.Json;
using System.Text.Json.Serialization.Metadata;
using System.Text.RegularExpressions;
using Harness.Analysis.Branding;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Farms;
using Harness.Analysis.Imports;
using Harness.Analysis.Live;
using Harness.Analysis.Results;
using Harness.Analysis.Sizing;
using Harness.Analysis.Trends;
using Harness.Monitoring.LoginVsi;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.EndToEnd;

/// <summary>
/// Holds the commands, flags, exit codes, routes and keys against tests/compatibility/surface.txt, where each line is
/// "PLACE: NAME NAME".
/// </summary>
public sealed class SurfaceTests : ProductTest
{
    private static readonly JsonSerializerOptions Contract = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
        TypeInfoResolver = new DefaultJsonTypeInfoResolver(),
    };

    [Fact]
    public async Task No_name_that_users_rely_on_is_gone_and_each_new_one_is_recorded()
    {
        var recorded = File.ReadLines(Repository.PathOf("tests/compatibility/surface.txt"))
            .Select(line => line.Split(": "))
            .SelectMany(line => line[1].Split(' ').Select(name => (Place: line[0], Name: name)))
            .ToList();
        List<(string Place, string Name)> present =
        [
            .. await Commands(),
            .. Constants(typeof(ExitCodes)).Select(code => ("exit codes", $"{code.Name}={code.GetRawConstantValue()}")),
            .. Constants(typeof(Wire))
                .Where(route => route.Name.EndsWith("Route", StringComparison.Ordinal))
                .Select(route => ("routes", $"{route.GetRawConstantValue()}")),
            .. OfSchema(
                "scenario",
                JsonSerializer.Deserialize<JsonElement>(
                    File.ReadAllText(Repository.PathOf("scenarios/scenario.schema.json"))
                )
            ),
            .. new Dictionary<string, Type>
            {
                ["analyze"] = typeof(RunResult),
                ["compare"] = typeof(Comparison),
                ["size"] = typeof(FarmSize),
                ["farm"] = typeof(FarmDesign),
                ["history"] = typeof(History),
                ["status"] = typeof(LiveStatus),
                ["import"] = typeof(ImportSummary),
                ["login-enterprise"] = typeof(EnterpriseDownload),
                ["bench"] = typeof(BenchResult),
            }.SelectMany(command => OfType($"json {command.Key}", command.Value, [])),
            .. OfKeys("farm", typeof(FarmPlan)),
            .. OfKeys("brand", typeof(Brand)),
            .. await OtherReplies(),
        ];

        Assert.True(
            !recorded.Except(present).Any(),
            $"These are gone, which breaks users' scripts:\n{Lines(recorded.Except(present))}"
        );
        Assert.True(
            !present.Except(recorded).Any(),
            $"Add these to surface.txt, after which they must stay:\n{Lines(present.Except(recorded))}"
        );
    }

    private static string Lines(IEnumerable<(string Place, string Name)> names) =>
        string.Join(
            '\n',
            names.GroupBy(each => each.Place, each => each.Name, (place, own) => $"{place}: {string.Join(' ', own)}")
        );

    private static IEnumerable<FieldInfo> Constants(Type type) => type.GetFields().Where(field => field.IsLiteral);

    private static IEnumerable<(string, string)> OfSchema(string place, JsonElement schema) =>
        schema.ValueKind switch
        {
            JsonValueKind.Array => schema.EnumerateArray().SelectMany(choice => OfSchema(place, choice)),
            JsonValueKind.Object => schema.EnumerateObject().SelectMany(part => OfSchemaPart(place, part)),
            _ => [],
        };

    private static IEnumerable<(string, string)> OfSchemaPart(string place, JsonProperty part) =>
        part.Name switch
        {
            "properties" => part.Value.EnumerateObject().SelectMany(key => OfSchemaKey(place, key)),
            "definitions" => OfSchema("step", part.Value),
            "enum" => part.Value.EnumerateArray().Select(choice => (place, $"={choice}")),
            _ => OfSchema(place, part.Value),
        };

    private static IEnumerable<(string, string)> OfSchemaKey(string place, JsonProperty key)
    {
        // These have the keys of a scenario, a workload and its steps again.
        string[] repeats =
        [
            "scenario.configurations",
            "scenario.mix.workload",
            "scenario.target.steps",
            "scenario.target.stop_steps",
        ];
        var path = $"{place}.{key.Name}";
        return repeats.Contains(path) ? [(place, key.Name)] : OfSchema(path, key.Value).Prepend((place, key.Name));
    }

    /// <summary>A file's keys are spelled as its settings are in JSON.</summary>
    private static IEnumerable<(string, string)> OfKeys(string file, Type settings) => OfType(file, settings, []);

    private static IEnumerable<(string, string)> OfType(string place, Type type, Type[] outer)
    {
        type = Nullable.GetUnderlyingType(type) ?? type;
        return type.IsEnum
            ? Enum.GetNames(type).Select(name => (place, $"={JsonNamingPolicy.KebabCaseLower.ConvertName(name)}"))
            : Contract.GetTypeInfo(type) switch
            {
                { Kind: JsonTypeInfoKind.Enumerable or JsonTypeInfoKind.Dictionary } => OfType(
                    place,
                    type.GetElementType() ?? type.GenericTypeArguments[^1],
                    outer
                ),
                { Kind: JsonTypeInfoKind.Object } info when !outer.Contains(type) => info
                    .Properties.Where(key => key.Get is not null)
                    .SelectMany(key =>
                        OfType($"{place}.{key.Name}", key.PropertyType, [.. outer, type]).Prepend((place, key.Name))
                    ),
                _ => [],
            };
    }

    private async Task<List<(string, string)>> Commands()
    {
        async Task<IEnumerable<string>> Names(string pattern, params string[] command) =>
            Regex
                .Matches((await Start([.. command, "--help"]).ExitsWith(0)).Output, pattern, RegexOptions.Multiline)
                .Select(name => name.Groups[1].Value);

        List<(string, string)> names =
        [
            .. (await Names(@"(--[a-z-]+|\b(?:monitor|selftest)\b)", Agent)).Select(name => ("agent", name)),
        ];
        foreach (var command in await Names("^  ([a-z][a-z-]+)(?: <| {2})", Cli))
        {
            names.AddRange(
                (await Names("^  (?:-.*, )?(--[a-z0-9-]+)", Cli, command)).Select(flag => ($"command {command}", flag))
            );
        }

        return names;
    }

    private async Task<List<(string, string)>> OtherReplies()
    {
        var names = new List<(string, string)>();
        var run = Repository.PathOf("tests/compatibility/1/run");
        (int Code, string[] Arguments)[] calls =
        [
            (0, ["init", "local", "--out", Scratch["new/s.yaml"]]),
            (0, ["check", LightScenario()]),
            (0, ["warm-up", LightScenario()]),
            (0, ["try", Scratch.Write("w.yaml", "steps: [compute: 1, think: 1s]")]),
            (0, ["plan", Repository.PathOf("scenarios/one-night.yaml"), "--spread", "0.04"]),
            (0, ["host"]),
            (0, ["report", run, "--out", Scratch["r.html"]]),
            (0, ["export", run, "--format", "csv", "--out", Scratch["csv"]]),
            (2, ["error"]),
        ];
        foreach (var (code, arguments) in calls)
        {
            var paths = (await Harness([.. arguments, "--json"]).ExitsWith(code))
                .Json.Leaves()
                .Select(leaf => Regex.Replace(leaf.Path, @"\.\d+|(?<=^(mitigations|facts))\..*", ""));
            names.AddRange(paths.Select(path => ($"json {arguments[0]}", path)));
        }
        names.AddRange(
            Directory
                .GetFiles(Scratch["csv"])
                .Order()
                .SelectMany(file =>
                    File.ReadLines(file)
                        .First()
                        .Split(',')
                        .Select(column => ($"export {Path.GetFileName(file)}", column))
                )
        );
        return names;
    }
}
