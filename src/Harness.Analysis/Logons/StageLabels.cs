namespace Harness.Analysis.Logons;

/// <summary>
/// The three stages of a logon on the controller's clock. Each names its ends, so that none is taken for a phase from
/// the host's logs.
/// </summary>
public static class StageLabels
{
    public const string ToConnected = "From launch to client online";
    public const string ToCheckIn = "From client online to session start";
    public const string ToReady = "From session start to first step";
}
