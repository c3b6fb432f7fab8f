using Harness.Control.Scenarios;
using Harness.Protocol;
using Json.Schema;
using YamlDotNet.Serialization;

namespace Harness.Tests.Control;

public sealed class ExampleTests
{
    public static TheoryData<string> Scenarios =>
        [.. Directory.GetFiles(Repository.PathOf("scenarios"), "*.yaml").Select(file => Path.GetFileName(file))];

    public static TheoryData<string> Workloads =>
        [
            .. Directory
                .GetFiles(Repository.PathOf("scenarios/workloads"), "*.yaml")
                .Select(file => Path.GetFileName(file)),
        ];

    public static TheoryData<string> Kinds => [.. Starters.Kinds];

    [Theory]
    [MemberData(nameof(Scenarios))]
    public void Each_scenario_loads_and_fits_the_schema(string file)
    {
        var path = Repository.PathOf($"scenarios/{file}");
        Assert.InRange(ScenarioFile.Load(path, []).Scenario.Ramp.Sessions, 2, 1000);
        Assert.True(Fits("scenario.schema.json", File.ReadAllText(path)));
        Assert.False(Fits("scenario.schema.json", File.ReadAllText(path).Replace("sessions:", "sesions:")));
    }

    [Theory]
    [MemberData(nameof(Workloads))]
    public void Each_workload_loads_and_fits_the_schema(string file)
    {
        var path = Repository.PathOf($"scenarios/workloads/{file}");
        Assert.Equal(
            Path.GetFileNameWithoutExtension(file),
            ScenarioFile
                .Load(Repository.PathOf("scenarios/quickstart.yaml"), [$"workload={path}"])
                .Scenario.Workload.Name
        );
        Assert.True(Fits("workloads/workload.schema.json", File.ReadAllText(path)));
    }

    [Fact]
    public void The_power_worker_answers_the_question_about_saving_with_a_key_that_no_text_box_takes()
    {
        var workload = ScenarioFile.LoadWorkload(Repository.PathOf("scenarios/workloads/power-worker.yaml"));

        Assert.Equal(["alt+n"], workload.Steps.Select(step => step.Close?.Keys).OfType<string>());
    }

    [Fact]
    public void The_committed_schemas_are_those_that_init_writes() =>
        Assert.All(ScenarioSchema.Files(), schema =>
            Assert.Equal(schema.Text, File.ReadAllText(Repository.PathOf($"scenarios/{schema.File}")))
        );

    [Theory]
    [MemberData(nameof(Kinds))]
    public void Init_writes_a_scenario_that_loads_and_replaces_nothing(string kind)
    {
        using var scratch = new Scratch();
        var schema = scratch.Write("new/scenario.schema.json", "mine");
        Starters.Write(kind, scratch["new/s.yaml"]);
        Assert.InRange(ScenarioFile.Load(scratch["new/s.yaml"], []).Scenario.Ramp.Sessions, 2, 1000);
        Assert.Equal("mine", File.ReadAllText(schema));
        Assert.Throws<BadInputException>(() => Starters.Write(kind, scratch["new/s.yaml"]));
    }

    private static bool Fits(string schema, string yaml)
    {
        var tree = new DeserializerBuilder()
            .WithAttemptingUnquotedStringTypeDeserialization()
            .Build()
            .Deserialize(yaml);
        var json = System.Text.Json.JsonSerializer.SerializeToNode(tree);
        return JsonSchema
            .FromText(ScenarioSchema.Files().Single(file => file.File == schema).Text)
            .Evaluate(json)
            .IsValid;
    }
}
