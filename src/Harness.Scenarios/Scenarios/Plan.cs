using Harness.Analysis.Stopping;

namespace Harness.Control.Scenarios;

/// <summary>A configuration with all of its keys resolved.</summary>
public sealed record Variant(string Name, Scenario Scenario);

/// <summary>What a scenario file asks for: one run, or an experiment.</summary>
/// <param name="Folder">The scenario file's folder, where hooks run.</param>
/// <param name="Invocation">The arguments of <c>run</c> that gave this plan.</param>
public sealed record Plan(
    string Name,
    IReadOnlyList<Variant> Variants,
    bool IsExperiment,
    string Folder,
    IReadOnlyList<string> Invocation
)
{
    private const int UsualRepeats = 5;

    /// <summary>Every configuration of the file, also when only one is run.</summary>
    internal IReadOnlyList<Variant> Siblings { get; init; } = [];

    /// <summary>The folder in which its changes to the hosts are recorded, until they are restored.</summary>
    internal string RecordFolder { get; init; } = UserFolders.AppliedChanges;

    /// <summary>The scenario's full path.</summary>
    internal string File => Invocation.Count > 0 ? Invocation[0] : Path.Combine(Folder, Name);

    /// <summary>The scenario of the only configuration, or of the reference.</summary>
    public Scenario Scenario => Variants[0].Scenario;

    /// <summary>
    /// It is an experiment with <c>repeats: auto</c>, and so has a budget and two or more configurations.
    /// </summary>
    public bool IsAutomatic => IsExperiment && Scenario.RepeatsAutomatically;

    /// <summary>The time that it may take, with its restore. Only an automatic experiment keeps to it.</summary>
    public TimeSpan? Budget => Scenario.Experiment.Within;

    public double Margin => Scenario.Experiment.Margin ?? StoppingRule.UsualMargin;

    /// <summary>
    /// Each round has every configuration once and starts one further on (AB BA AB, ABC BCA CAB), so that drift falls
    /// on all alike.
    /// </summary>
    /// <remarks>With <c>repeats: auto</c>, only the first round is known beforehand.</remarks>
    internal IReadOnlyList<Variant> Order()
    {
        var order = new List<Variant>();
        var rounds = Variants.Max(PlannedRepeats);
        for (var round = 0; round < rounds; round++)
        {
            for (var place = 0; place < Variants.Count; place++)
            {
                var variant = Variants[(round + place) % Variants.Count];
                if (round < PlannedRepeats(variant))
                    order.Add(variant);
            }
        }
        return order;
    }

    private int PlannedRepeats(Variant variant) =>
        IsExperiment && !IsAutomatic ? variant.Scenario.Repeats ?? UsualRepeats : 1;
}
