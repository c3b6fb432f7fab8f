namespace Harness.Testing;

/// <summary>
/// The events of one synthetic logon, laid out as the providers' manifests say. No real log of a user's logon is
/// public.
/// </summary>
/// <param name="Number">Gives the user, the SID and the durations, so that no two users have the same.</param>
internal sealed record SyntheticLogon(int Number, int Session, DateTimeOffset Start)
{
    public const int PolicyService = 1200;

    private const string RegistryId = "{35378EAC-683F-11D2-A89A-00C04FBBCFA2}";
    private const string PreferencesId = "{b087be9d-ed37-454f-af9c-04291e351182}";

    public string User { get; init; } = $@"LAB\vdi{Number:000}";

    public string Computer { get; init; } = "rdsh01.lab.example";

    /// <summary>Stretches the registry's work, and all that waits for it.</summary>
    public int Slowdown { get; init; } = 1;

    public int PassEnd { get; init; } = 8001;

    public int ProfileMs => 700 + Number;

    public int FsLogixMs => 400 + (2 * Number);

    public int RegistryMs => Slowdown * (240 + Number);

    public int PreferencesMs => Slowdown * (1900 + (3 * Number));

    public int PolicyMs => 300 + RegistryMs + PreferencesMs;

    public int ScriptsMs => 500 + (4 * Number);

    public int PreShellMs => ScriptsMs + 200;

    public int ShellMs => 1500 + (5 * Number);

    public int PolicyAt => 200 + FsLogixMs + ProfileMs + 50;

    public int TotalMs => PolicyAt + PolicyMs + 100 + PreShellMs + ShellMs;

    private string Sid => $"S-1-5-21-11-22-33-{1000 + Number}";

    private Guid ActivityId =>
        new(Number, (short)Session, (short)Start.Minute, (byte)Start.Second, 0, 0, 0, 0, 0, 0, 1);

    private string Activity => ActivityId.ToString("B");

    public IEnumerable<string> Events()
    {
        var userinit = PolicyAt + PolicyMs + 100;
        var shell = userinit + PreShellMs;
        var pid = $"0x{4000 + (4 * Session):x}";
        string Named(string prefix) =>
            Data(
                ($"{prefix}UserSid", Sid),
                ($"{prefix}UserName", User.Split('\\')[^1]),
                ($"{prefix}DomainName", "LAB")
            );
        return
        [
            Manager(41, 0),
            Manager(42, 120),
            Event("Winlogon", 811, 200, Data(("Event", 2), ("SubscriberName", "frxsvc")), Sid),
            Event("Winlogon", 812, 200 + FsLogixMs, Data(("Event", 2), ("SubscriberName", "frxsvc")), Sid),
            Profile(1, 200 + FsLogixMs),
            Profile(2, 200 + FsLogixMs + ProfileMs),
            .. Pass(4001, PassEnd, Activity, PolicyAt, RegistryMs, PreferencesMs),
            Manager(21, userinit - 50),
            Manager(22, userinit),
            Event(
                "Security-Auditing",
                4688,
                userinit,
                Data(
                    ("SubjectUserSid", "S-1-5-18"),
                    ("NewProcessId", pid),
                    ("NewProcessName", @"C:\Windows\System32\userinit.exe"),
                    ("ProcessId", "0x10")
                ) + Named("Target")
            ),
            Event(
                "GroupPolicy",
                4018,
                userinit + 100,
                Data(("PrincipalSamName", User), ("ScriptType", 1), ("IsScriptSync", "true"), ("SessionId", Session))
            ),
            Event(
                "GroupPolicy",
                5018,
                userinit + 100 + ScriptsMs,
                Data(("ScriptElaspedTimeInSeconds", 0), ("PrincipalSamName", User), ("ScriptType", 1))
            ),
            Event(
                "Security-Auditing",
                4688,
                shell,
                Named("Subject")
                    + Data(
                        ("NewProcessId", "0x9f0"),
                        ("NewProcessName", @"C:\Windows\Explorer.EXE"),
                        ("ProcessId", pid),
                        ("CommandLine", "explorer /p:s3cret"),
                        ("TargetUserSid", "S-1-0-0")
                    )
            ),
            Event("Shell-Core", 62170, shell + 100, Data(("TaskName", "ActiveSetup")), Sid),
            Event("Shell-Core", 62171, shell + ShellMs, Data(("TaskName", "ActiveSetup")), Sid),
        ];
    }

    public IEnumerable<string> Logoff(int atMs) => [Profile(3, atMs), Profile(4, atMs + 100), Manager(23, atMs + 50)];

    public IEnumerable<string> Reconnect(int atMs) =>
        [
            Manager(41, atMs),
            Manager(42, atMs + 90),
            Manager(25, atMs + 200),
            Event("Winlogon", 811, atMs, Data(("Event", 5), ("SubscriberName", "frxsvc")), Sid),
        ];

    public IEnumerable<string> Refresh(int atMs) => Pass(4007, 8007, Activity.Replace("1}", "2}"), atMs, 7777, 8888);

    private static string Data(params (string Name, object Value)[] fields) =>
        string.Concat(fields.Select(field => $"<Data Name='{field.Name}'>{field.Value}</Data>"));

    /// <summary>The extensions have German names.</summary>
    private IEnumerable<string> Pass(int start, int end, string activity, int atMs, int registryMs, int preferencesMs)
    {
        string[] Extension(string id, string name, int fromMs, int ms) =>
            [
                Event(
                    "GroupPolicy",
                    4016,
                    fromMs,
                    Data(
                        ("CSEExtensionId", id),
                        ("CSEExtensionName", name),
                        ("IsExtensionAsyncProcessing", "false"),
                        ("DescriptionString", "R&D\nPolicy")
                    ),
                    activity: activity
                ),
                Event(
                    "GroupPolicy",
                    5016,
                    fromMs + ms,
                    Data(
                        ("CSEElaspedTimeInMilliSeconds", ms),
                        ("ErrorCode", 0),
                        ("CSEExtensionName", name),
                        ("CSEExtensionId", id)
                    ),
                    activity: activity.ToUpperInvariant()
                ),
            ];
        return
        [
            Event(
                "GroupPolicy",
                start,
                atMs,
                Data(
                    ("PolicyActivityId", activity),
                    ("PrincipalSamName", User),
                    ("IsMachine", 0),
                    ("IsAsyncProcessing", "false")
                ),
                activity: activity
            ),
            .. Extension(RegistryId, "Registrierung", atMs + 200, registryMs),
            .. Extension(PreferencesId, "Gruppenrichtlinienregistrierung", atMs + 250 + registryMs, preferencesMs),
            Event(
                "GroupPolicy",
                end,
                atMs + 300 + registryMs + preferencesMs,
                Data(("PolicyElaspedTimeInSeconds", 0), ("PrincipalSamName", User)),
                activity: activity
            ),
        ];
    }

    private string Profile(int id, int atMs) =>
        Event("User Profiles Service", id, atMs, Data(("Session", Session)), Sid);

    private string Manager(int id, int atMs) =>
        Event("TerminalServices-LocalSessionManager", id, atMs, "")
            .Replace(
                "<EventData></EventData>",
                "<UserData><EventXML xmlns='Event_NS'>"
                    + $"<User>{User}</User><SessionID>{Session}</SessionID></EventXML></UserData>"
            );

    private string Event(
        string provider,
        int id,
        int atMs,
        string data,
        string sid = "S-1-5-18",
        string? activity = null
    )
    {
        var time = Start.AddMilliseconds(atMs).UtcDateTime;
        var correlation = activity is null ? "<Correlation/>" : $"<Correlation ActivityID='{activity}'/>";
        return "<Event xmlns='http://schemas.microsoft.com/win/2004/08/events/event'><!-- synthetic -->"
            + $"<System><Provider Name='Microsoft-Windows-{provider}'/><EventID>{id}</EventID>"
            + $"<TimeCreated SystemTime='{time:yyyy-MM-ddTHH:mm:ss.fffffff}00Z'/>{correlation}"
            + $"<Execution ProcessID='{PolicyService}' ThreadID='{5000 + Number}'/><Computer>{Computer}</Computer>"
            + $"<Security UserID='{sid}'/></System><EventData>{data}</EventData></Event>";
    }
}
