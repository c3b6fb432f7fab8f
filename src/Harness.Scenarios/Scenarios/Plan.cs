using Harness.Analysis.Stopping;

namespace Harness.Control.Scenarios;

/// <summary>A configuration with all of its keys resolved.</summary>
public sealed record Variant(string Name, Scenario Scenario);

/// <summary>What a scenario file asks for: one run, or an experiment.</summary>
/// <param name="Folder">The scenario's own, where hooks run.</param>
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

    /// <summary>Where what it applies to the hosts is recorded.</summary>
    internal string RecordFolder { get; init; } = UserFolders.AppliedChanges;

    /// <summary>The scenario's full path.</summary>
    internal string File => Invocation.Count > 0 ? Invocation[0] : Path.Combine(Folder, Name);

    /// <summary>The only one, or the reference's.</summary>
    public Scenario Scenario => Variants[0].Scenario;

    /// <summary>It is an experiment with <c>repeats: auto</c>, and so has a budget and two or more configurations.</summary>
    public bool IsAutomatic => IsExperiment && Scenario.RepeatsAutomatically;

    /// <summary>The time that it may take, with its restore. Only an automatic experiment keeps to it.</summary>
    public TimeSpan? Budget => Scenario.Experiment.Within;

    public double Margin => Scenario.Experiment.Margin ?? StoppingRule.UsualMargin;

    /// <summary>Each round has every configuration once and starts one further on (AB BA AB, ABC BCA CAB), so that drift falls on all alike.</summary>
    /// <remarks>Of an automatic experiment, only the first round is known beforehand.</remarks>
    internal IReadOnlyList<Variant> Order()
    {
        int Repeats(Variant variant) => IsExperiment && !IsAutomatic ? variant.Scenario.Repeats ?? UsualRepeats : 1;
        return
        [
            .. from round in Enumerable.Range(0, Variants.Max(Repeats))
            from place in Enumerable.Range(0, Variants.Count)
            let variant = Variants[(round + place) % Variants.Count]
            where round < Repeats(variant)
            select variant,
        ];
    }
}
