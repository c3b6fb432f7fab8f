using System.Text.Json;
using System.Text.Json.Serialization.Metadata;
using Harness.Agent.Machine;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Workloads;
using Harness.Workloads.Benchmarks;
using Harness.Workloads.Desktops;

namespace Harness.Agent;

/// <summary>
/// What <c>vdi-harness</c> has the agent do on its own machine.
/// The order is one line of JSON on standard input, and each line of output is an event.
/// </summary>
internal static class LocalCommands
{
    public static void Facts()
    {
        foreach (var (name, text) in MachineFacts.Read())
            Print(new(EventKind.Fact, 0, name, Detail: text));
    }

    public static void Bench()
    {
        static void PrintSkipped(string why) => Print(new(EventKind.Counter, 0, Outcome: Outcome.Failed, Detail: why));

        var benchmark = new Benchmark(ReadOrder(Wire.Default.BenchOrder));
        var figures = benchmark.Run(AgentProgram.Command(AgentProgram.OpenMode), PrintSkipped);
        foreach (var (name, value) in figures.Where(figure => double.IsFinite(figure.Value)))
            Print(new(EventKind.Counter, 0, name, value));
    }

    /// <summary>Each window is a fact, whose text is JSON.</summary>
    public static void Inspect()
    {
        var order = ReadOrder(Wire.Default.InspectOrder);
        using var system = OpenDesktop();
        using var inspector = new Inspector(system, order.Driver);
        foreach (var window in inspector.Windows(order.Window))
            Print(new(EventKind.Fact, 0, Detail: JsonSerializer.Serialize(window, Wire.Default.InspectedWindow)));
    }

    /// <summary>Names each step in a progress event, and waits for a line before it does it.</summary>
    public static void Try(CancellationToken stop)
    {
        using var ended = CancellationTokenSource.CreateLinkedTokenSource(stop);
        void AnnounceAndWait(string label)
        {
            Print(new(EventKind.Progress, 0, label));
            var line = Console.ReadLine();
            if (line is null)
                ended.Cancel();
        }

        var work = ReadOrder(Wire.Default.SessionWork);
        var journal = new ConsoleJournal(PrintUnlessProgress);
        using var user = new SimulatedUser(work, Environment.UserName, AgentProgram.Command(), journal);
        user.RunOnce(AnnounceAndWait, ended.Token);
    }

    private static IWindowSystem OpenDesktop()
    {
        try
        {
            return WindowSystems.Open();
        }
        catch (InvalidOperationException error)
        {
            throw new BadInputException($"The desktop cannot be read: {error.Message}");
        }
    }

    private static T ReadOrder<T>(JsonTypeInfo<T> type)
    {
        try
        {
            return JsonSerializer.Deserialize(Console.ReadLine() ?? "", type) ?? throw new JsonException();
        }
        catch (JsonException)
        {
            throw new BadInputException(
                "Only `vdi-harness` starts the agent in this mode. Run the `vdi-harness` command of the same name."
            );
        }
    }

    /// <summary>The workload's own signs of progress would be taken for the name of the next step.</summary>
    private static void PrintUnlessProgress(AgentEvent happened)
    {
        if (happened.Kind != EventKind.Progress)
            Print(happened);
    }

    private static void Print(AgentEvent happened) =>
        Console.WriteLine(JsonSerializer.Serialize(happened, Wire.Default.AgentEvent));
}
