namespace Harness.Analysis.Logons;

public static class PhaseNames
{
    public const string Broker = "broker";
    public const string Connection = "connection";
    public const string UserProfile = "user-profile";
    public const string FsLogix = "fslogix";
    public const string FsLogixOffice = "fslogix-office";
    public const string CitrixProfile = "citrix-profile";
    public const string GroupPolicy = "group-policy";
    public const string Scripts = "logon-scripts";
    public const string PreShell = "pre-shell";
    public const string Shell = "shell";
    public const string WorkloadReady = "workload-ready";
    public const string Unattributed = "unattributed";

    // Only Citrix Monitor times these two.
    public const string VmStart = "vm-start";
    public const string Authentication = "authentication";

    private static readonly (string Name, string Label)[] InOrder =
    [
        (Broker, "Broker"),
        (VmStart, "VM start"),
        (Connection, "Connection"),
        (Authentication, "Authentication"),
        (CitrixProfile, "Citrix profile"),
        (FsLogix, "FSLogix"),
        (UserProfile, "User profile"),
        (GroupPolicy, "Group Policy"),
        (Scripts, "Logon scripts"),
        (FsLogixOffice, "FSLogix Office"),
        (PreShell, "Pre-shell"),
        (Shell, "Shell"),
        (WorkloadReady, "Workload ready"),
        (Unattributed, "Unattributed"),
    ];

    public static string Label(string name)
    {
        var place = Place(name);
        return place < 0 ? name : InOrder[place].Label;
    }

    /// <summary>A phase's place in the usual order of a logon, or -1 for one that is not known.</summary>
    public static int Place(string name) => Array.FindIndex(InOrder, phase => phase.Name == name);
}
