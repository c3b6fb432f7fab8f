using CsCheck;
using DocumentFormat.OpenXml.Packaging;
using DocumentFormat.OpenXml.Validation;
using Harness.Control.Scenarios;
using Harness.Protocol;
using Harness.Protocol.Workloads;
using Harness.Workloads;
using Harness.Workloads.Steps;

namespace Harness.Tests.Control;

public sealed class WorkloadTests
{
    [Theory]
    [InlineData("type: a", "no start step")]
    [InlineData("start: [word], close: excel", "opens excel")]
    [InlineData("start: [a], { keys: esc, entry: true }", "no start step")]
    [InlineData("start: [a], keys: ctrl+goodbye", "'goodbye' is not a key. Keys are letters")]
    [InlineData("start: [a], keys: wim+r", "'wim' is not a key. Did you mean 'win'?")]
    [InlineData("start: [word], switch: excel", "opens excel")]
    [InlineData("start: [a], close: a, switch: a", "opens a")]
    [InlineData("start: [a], mouse: drag", "a drag needs 'to'")]
    [InlineData("start: [a], mouse: { do: click, notches: 2 }", "notches goes with")]
    [InlineData("start: [a], mouse: { do: move, at: { x: 300, y: 0.5 } }", "at.x must be")]
    [InlineData("start: [a], click: { type: Button }", "driver: flaui")]
    [InlineData("start: [a], { type: abcdefghij, timeout: 1s }", "takes longer")]
    [InlineData("{ compute: 1, until: x }", "until goes with")]
    [InlineData("browser: { click: a }", "has a goto")]
    [InlineData("browser: { goto: a, fill: b }", "fill needs text")]
    [InlineData("registry: read", "creates values")]
    [InlineData("registry: create, registry: delete, registry: read", "creates values")]
    [InlineData("document: a.pptx", ".docx")]
    public void A_step_that_could_never_work_is_a_mistake(string steps, string message) =>
        Assert.Contains(
            message,
            Assert.Throws<BadInputException>(() => Load($"workload={{ steps: [{steps}, think: 1s] }}")).Message
        );

    [Fact]
    public async Task A_workload_that_needs_FlaUI_fails_the_check_with_the_remedy()
    {
        var scenario = Load(
            "workload={ driver: flaui, steps: [start: [a], click: { type: TabItem, name: Insert }, think: 1s] }"
        );

        Assert.Contains(
            "WithFlaUI=true",
            (
                await Assert.ThrowsAsync<BadInputException>(() =>
                    Task.Run(() => WorkloadMix.Require(scenario.Workloads, runsHere: false))
                )
            ).Message
        );
    }

    [Fact]
    public void A_mix_is_read_from_files_and_sessions_start_at_each_entry_in_turn()
    {
        string Part(string name, int share) =>
            $"{{ weight: {share}, workload: '{Repository.PathOf($"scenarios/workloads/{name}-worker.yaml")}' }}";
        var mix = new WorkloadMix(Load("workload=null", $"mix=[{Part("task", 1)}, {Part("knowledge", 3)}]"));

        var dealt = Enumerable
            .Range(1, 12)
            .Select(mix.For)
            .Select(each => $"{each.Workload.Name[0]}:{each.Workload.Steps[each.FirstStep].Name![..4]}");

        Assert.Equal(
            "k:word t:word k:exce k:edge k:word t:edge k:exce k:edge k:word t:word k:exce k:edge",
            string.Join(' ', dealt)
        );
    }

    [Fact]
    public void The_shares_hold_at_every_load() =>
        Gen.Int[1, 20]
            .Array[1, 4]
            .Check(shares =>
            {
                var mix = new WorkloadMix(
                    new()
                    {
                        Mix =
                        [
                            .. shares.Select(
                                (share, i) =>
                                    new WorkloadShare
                                    {
                                        Weight = share,
                                        Workload = new() { Name = $"{i}", Steps = [new()] },
                                    }
                            ),
                        ],
                    }
                );
                var dealt = Enumerable.Range(1, 60).Select(session => mix.For(session).Workload.Name).ToList();

                Assert.All(Enumerable.Range(1, 60), load =>
                    Assert.InRange(
                        dealt.Take(load).Count(name => name == "0") - ((double)load * shares[0] / shares.Sum()),
                        -1.5,
                        1.5
                    )
                );
            });

    [Fact]
    public void Generated_documents_are_valid_Office_files()
    {
        using var folder = new SessionFolder("ann");
        foreach (var file in "a.docx a.xlsx".Split(' '))
            IStep.For(new WriteDocument { File = file, Pages = 2 }, folder).Run(default);

        using var document = WordprocessingDocument.Open(Path.Combine(folder.Root, "a.docx"), false);
        using var workbook = SpreadsheetDocument.Open(Path.Combine(folder.Root, "a.xlsx"), false);

        Assert.Empty(new OpenXmlValidator().Validate(document).Concat(new OpenXmlValidator().Validate(workbook)));
        Assert.Equal(
            (16, 100),
            (
                document.MainDocumentPart!.Document!.Body!.ChildElements.Count,
                workbook.WorkbookPart!.WorksheetParts.Single().Worksheet!.FirstChild!.ChildElements.Count
            )
        );
    }

    private static Scenario Load(params string[] overrides) =>
        ScenarioFile.Load(Repository.PathOf("scenarios/quickstart.yaml"), overrides).Scenario;
}
