using System.Text.Json.Serialization;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Planning;

/// <summary>
/// What an experiment can settle. As JSON it is the reply of <c>plan</c>, so its property names are a promise.
/// </summary>
public sealed record Outlook([property: JsonIgnore] Proposal Proposal)
{
    public string Answer => OutlookWords.Answer(this);

    /// <summary>The rounds that find the loss nine times in ten.</summary>
    public int Rounds { get; } = Proposal.Design.RoundsNeeded();

    /// <summary>The most that <see cref="Rounds"/> take.</summary>
    public double Hours => Proposal.Schedule.Hours(Rounds);

    /// <summary>
    /// The chance that the experiment as it stands, with its <see cref="PlannedRounds"/>, finds the loss.
    /// </summary>
    public double Power => Proposal.Power;

    public bool Enough => Power >= Design.WantedPower;

    public int PlannedRounds => Proposal.Rounds;

    public double PlannedHours => Proposal.Schedule.Hours(PlannedRounds);

    public double? WithinHours => Proposal.Within?.TotalHours;

    /// <summary>The smallest loss that the planned rounds find nine times in ten.</summary>
    public double? SmallestLoss => Proposal.Design.SmallestLoss(PlannedRounds);

    /// <summary>The chance that the planned rounds call two identical configurations equivalent.</summary>
    public double ChanceOfEquivalent => Proposal.Design.ChanceOfEquivalent(PlannedRounds);

    public TestKind Test => Proposal.Test;

    public double Detect => Proposal.Design.Loss;

    public double Spread => Proposal.Design.Spread;

    public double Margin => Proposal.Design.Margin;

    public int Configurations => Proposal.Schedule.Configurations;

    public double RunMinutes => Proposal.Schedule.Run.TotalMinutes;

    public double BetweenMinutes => Proposal.Schedule.Between.TotalMinutes;

    public double? QuickRampMinutes => Proposal.Schedule.QuickRamp?.TotalMinutes;

    public double RestoreMinutes => Proposal.Schedule.Restore.TotalMinutes;

    /// <summary>What would help, the most helpful first.</summary>
    public IReadOnlyList<Improvement> Improvements => Improvement.AllFor(Proposal);

    public IReadOnlyList<string> Assumptions => Proposal.Assumptions;

    public IReadOnlyList<string> Lines() => OutlookWords.Lines(this);
}
