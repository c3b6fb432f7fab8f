using System.Xml.Linq;
using Microsoft.AspNetCore.Http;

namespace Harness.Testing;

/// <summary>
/// A synthetic ESXi host with what govmomi's simulator lacks: pending options, reboots, paging, and late and missing
/// samples.
/// </summary>
internal sealed class StandInEsxi : StandInServer
{
    public const string Password = "r00t<&>pass";
    private const string Prefix = "VMkernel.Boot.";
    private const string Mitigation = Prefix + "hyperthreadingMitigation";
    private const string IntraVm = Mitigation + "IntraVM";
    private const string Force = Prefix + "forceHyperthreadingMitigation";
    private static readonly string[] Counters =
    [
        "cpu.utilization.average",
        "cpu.ready.summation",
        "datastore.numberReadAveraged.average",
        "datastore.totalReadLatency.average",
    ];

    private readonly Dictionary<string, string[]> _pages = [];
    private readonly List<string> _changes = [];
    private string? _session;
    private string? _taskFault;
    private TimeSpan _ahead = TimeSpan.FromHours(3);
    private DateTimeOffset _booted = DateTimeOffset.UnixEpoch;
    private long _downUntil;

    public Dictionary<string, bool> Options { get; } =
        new()
        {
            [Mitigation] = false,
            [IntraVm] = true,
            [Force] = false,
        };

    public List<Vm> Vms { get; } =
    [new("rdsh01", 4), new("rdsh02", 4), new("rdsh03", 4) { IsOn = false }, new("storage", 2)];

    public string Running { get; private set; } = "systemDefault";

    public string Cpu { get; set; } = "Intel(R) Xeon(R) Gold 6130 CPU @ 2.10GHz";

    public bool IsAffected { get; set; } = true;

    public bool TellsPolicy { get; set; }

    public bool HasVsan { get; set; }

    public string Edition { get; set; } = "esx.enterprisePlus.cpuPackage";

    public bool InMaintenance { get; private set; }

    public bool IsPending { get; private set; }

    public bool IsDown { get; set; }

    /// <summary>Properties that come in missingSet, each with the kind of its fault.</summary>
    public Dictionary<string, string> Unreadable { get; } = [];

    /// <summary>
    /// How the next reboots are refused: a fault's kind, "task" and a kind for a task that fails, or "503".
    /// </summary>
    public Queue<string> RebootRefusals { get; } = [];

    public int RebootRequests { get; private set; }

    public int Logins { get; private set; }

    /// <summary>Every call that changed something.</summary>
    public string[] Changes
    {
        get
        {
            lock (_changes)
                return [.. _changes];
        }
    }

    public string Settings =>
        $"address: '{Address.Authority}', user: root, password: {{ env: VSPHERE_PASSWORD }}, certificate: '{Pin}', "
        + "vms: [rdsh01, rdsh02], other_vms: [stor*], poll_every: 200ms, timeout: 60s";

    private DateTimeOffset Now => DateTimeOffset.UtcNow + _ahead;

    public void ExpireSession() => _session = null;

    protected override async Task AnswerAsync(HttpContext http)
    {
        var text = await new StreamReader(http.Request.Body).ReadToEndAsync();
        string? reply;
        lock (_changes)
            reply = ReplyTo(text, http);
        if (reply is null)
            http.Abort();
        else
            await http.Response.WriteAsync(reply);
    }

    /// <returns>Null to hang up.</returns>
    private string? ReplyTo(string request, HttpContext http)
    {
        if (IsDown || Environment.TickCount64 < _downUntil)
            return null;
        if (http.Request.Method == "GET")
            return "<namespaces><namespace><name>urn:vim25</name><version>8.0.3.0</version></namespace></namespaces>";
        var call = XElement.Parse(request).Elements().Single().Elements().Single();
        return Envelope(call, http);
    }

    private static string[] All(XElement call, string name) =>
        [.. call.Descendants().Where(each => each.Name.LocalName == name).Select(each => each.Value)];

    private static string Value(string xml, string type = "") =>
        type == "" ? $"<returnval>{xml}</returnval>" : $"<returnval type='{type}'>{xml}</returnval>";

    private string Object(string type, string id, string[] paths, Func<string, string?> read)
    {
        var values = paths
            .Where(path => !Unreadable.ContainsKey(path) && read(path) is not null)
            .Select(path => $"<propSet><name>{path}</name><val type='OptionManager'>{read(path)}</val></propSet>");
        var missing = paths
            .Where(Unreadable.ContainsKey)
            .Select(path =>
                $"<missingSet><path>{path}</path><fault><fault xsi:type='{Unreadable[path]}'/></fault></missingSet>"
            );
        return $"<objects><obj type='{type}'>{id}</obj>{string.Concat(values.Concat(missing))}</objects>";
    }

    private string? Envelope(XElement call, HttpContext http)
    {
        var answer = Answer(call.Name.LocalName, call, http);
        if (answer == "!503")
        {
            http.Response.StatusCode = 503;
            return "503 Service Unavailable";
        }
        http.Response.StatusCode = answer is ['!', ..] ? 500 : 200;
        var body = answer is ['!', .. var fault]
            ? $"<s:Fault><faultstring>Fehler</faultstring><detail><f xsi:type='{fault}'/></detail></s:Fault>"
            : $"<Response xmlns='urn:vim25'>{answer}</Response>";
        return answer is null
            ? null
            : $"<s:Envelope xmlns:s='http://schemas.xmlsoap.org/soap/envelope/' "
                + $"xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'><s:Body>{body}</s:Body></s:Envelope>";
    }

    /// <returns>A fault's kind after an exclamation mark, or null to hang up.</returns>
    private string? Answer(string method, XElement call, HttpContext http)
    {
        if (method == "RebootHost_Task")
            RebootRequests++;
        if (method.EndsWith("_Task", StringComparison.Ordinal))
            _taskFault = null;
        switch (method)
        {
            case "RetrieveServiceContent":
                return Value(
                    "<about><apiType>HostAgent</apiType></about>"
                        + string.Concat(
                            "rootFolder propertyCollector viewManager sessionManager perfManager licenseManager"
                                .Split(' ')
                                .Select(name => $"<{name} type='{name}'>ha</{name}>")
                        )
                );
            case "Login":
                return LogIn(All(call, "password")[0], http);
            case var _ when _session is null || http.Request.Cookies["vmware_soap_session"] != _session:
                return method == "RetrievePropertiesEx"
                    ? Value(
                        "<objects><missingSet><path>name</path>"
                            + "<fault><fault xsi:type='NotAuthenticated'/></fault></missingSet></objects>"
                    )
                    : "!NotAuthenticated";
            case "Logout" or "DestroyView":
                return "";
            case "CurrentTime":
                return Value($"{Now:yyyy-MM-ddTHH:mm:ss.fffffff}00Z");
            case "CreateContainerView":
                return Value("view", "ContainerView");
            case "RetrievePropertiesEx":
                return All(call, "pathSet") is ["config.cpuScheduler"] && !TellsPolicy
                    ? "!InvalidProperty"
                    : Page(Objects(All(call, "type")[0], All(call, "pathSet")));
            case "ContinueRetrievePropertiesEx":
                return _pages.Remove(All(call, "token")[0], out var rest) ? Page(rest) : "!InvalidArgument";
            case "QueryOptions":
                return Options.TryGetValue(All(call, "name")[0], out var value)
                    ? Value($"<key>{All(call, "name")[0]}</key><value>{value}</value>")
                    : "!InvalidName";
            case "QueryPerf":
                return string.Concat(call.Elements().Skip(1).Select(Samples));
            case var _ when Edition.StartsWith("esx.hypervisor", StringComparison.Ordinal):
                return "!RestrictedVersion";
            default:
                return Change(method, call);
        }
    }

    private string LogIn(string password, HttpContext http)
    {
        Logins++;
        if (password != Password)
            return "!InvalidLogin";
        _session = $"{Guid.NewGuid()}";
        http.Response.Cookies.Append("vmware_soap_session", _session);
        return "";
    }

    /// <summary>Answers the calls that change the host.</summary>
    private string? Change(string method, XElement call)
    {
        var vm = Vms.Find(each => each.Name == All(call, "_this")[0]);
        var areAllOff = !Vms.Exists(each => each.IsOn);
        switch (method)
        {
            case "UpdateOptions":
                return UpdateOptions(call);
            case "ShutdownGuest" when vm is { IsOn: true }:
                vm.IsOn = false;
                return Changed($"off {vm.Name}", "");
            case "PowerOnVM_Task" when vm is { IsOn: false } && !InMaintenance:
                vm.IsOn = true;
                vm.Booted = Now;
                return Changed($"on {vm.Name}");
            case "EnterMaintenanceMode_Task" when areAllOff && !InMaintenance:
                InMaintenance = true;
                return Changed("enter");
            case "ExitMaintenanceMode_Task" when areAllOff && InMaintenance:
                InMaintenance = false;
                return Changed("exit");
            case "RebootHost_Task" when RebootRefusals.Count > 0:
                return Refuse(RebootRefusals.Dequeue());
            case "RebootHost_Task" when InMaintenance:
                Reboot();
                return Changed($"boot {Running}", null);
            default:
                return "!InvalidState";
        }
    }

    private string? UpdateOptions(XElement call)
    {
        var wanted = All(call, "key").Zip(All(call, "value").Select(bool.Parse));
        var changed = wanted.Where(option => Options[option.First] != option.Second).ToList();
        if (changed.Count == 0)
            return "";
        foreach (var (key, value) in changed)
            Options[key] = value;
        IsPending = true;
        return Changed("options", "");
    }

    private void Reboot()
    {
        const int DownMs = 500;
        Running = SchedulerOfTheOptions();
        _ahead += TimeSpan.FromMinutes(10);
        _booted = Now;
        _session = null;
        IsPending = false;
        _downUntil = Environment.TickCount64 + DownMs;
    }

    private string SchedulerOfTheOptions()
    {
        var isMitigated = IsAffected && Options[Mitigation];
        if (isMitigated && Options[IntraVm])
            return "scav1";
        return isMitigated || Options[Force] ? "scav2" : "systemDefault";
    }

    private string Refuse(string how)
    {
        if (how.Split(' ') is not ["task", var kind])
            return $"!{how}";
        _taskFault = kind;
        return Value("task", "Task");
    }

    private string? Changed(string what, string? reply = "<returnval type='Task'>task</returnval>")
    {
        _changes.Add(what);
        return reply;
    }

    private string Page(string[] objects)
    {
        var token = $"{Guid.NewGuid()}";
        if (objects.Length > 3)
            _pages[token] = objects[3..];
        return Value((objects.Length > 3 ? $"<token>{token}</token>" : "") + string.Concat(objects.Take(3)));
    }

    private string[] Objects(string type, string[] paths) =>
        type != "VirtualMachine"
            ? [Object(type, "ha-host", paths, OfHost)]
            : [.. Vms.Select(vm => Object(type, vm.Name, paths, path => OfVm(vm, path)))];

    private static string? OfVm(Vm vm, string path) =>
        path switch
        {
            "name" => vm.Name,
            "summary.config" =>
                $"<numCpu>{vm.Vcpus}</numCpu><memorySizeMB>8192</memorySizeMB><annotation>{vm.Annotation}</annotation>",
            "summary.guest" => $"<hostName>{vm.Guest}</hostName>",
            "runtime.powerState" => vm.IsOn ? "poweredOn" : "poweredOff",
            "runtime.bootTime" => $"{vm.Booted:O}",
            _ => null,
        };

    private string? OfHost(string path) =>
        path switch
        {
            "name" => "esx01.lab.example",
            "summary.hardware" => $"<memorySize>68719476736</memorySize><cpuModel>{Cpu}</cpuModel>"
                + "<numCpuCores>8</numCpuCores><numCpuThreads>16</numCpuThreads>",
            "summary.rebootRequired" => $"{IsPending}",
            "config.product" => "<fullName>Synthetic ESXi 7.0.3</fullName>",
            "config.hyperThread" =>
                $"<available>true</available><active>{Running != "scav1"}</active><config>true</config>",
            "config.vsanHostConfig" => $"<enabled>{HasVsan}</enabled>",
            "config.cpuScheduler" => $"<policy>{Running}</policy>",
            "config.powerSystemInfo" => "<currentPolicy><shortName>static</shortName></currentPolicy>",
            "runtime.bootTime" => $"{_booted:O}",
            "runtime.connectionState" => "connected",
            "runtime.inMaintenanceMode" => $"{InMaintenance}",
            "configManager.advancedOption" => "options",
            "info" when _taskFault is not null =>
                $"<state>error</state><error><fault xsi:type='{_taskFault}'/></error>",
            "info" => "<state>success</state>",
            "licenses" => $"<LicenseManagerLicenseInfo><editionKey>{Edition}</editionKey></LicenseManagerLicenseInfo>",
            "perfCounter" => string.Concat(Counters.Select(CounterInfo)),
            _ => null,
        };

    private static string CounterInfo(string name, int index)
    {
        var parts = name.Split('.');
        return $"<PerfCounterInfo><key>{70 + index}</key><nameInfo><key>{parts[1]}</key></nameInfo>"
            + $"<groupInfo><key>{parts[0]}</key></groupInfo><rollupType>{parts[2]}</rollupType></PerfCounterInfo>";
    }

    /// <summary>One a second, newest first. The newest is not there yet, and every fifth never comes.</summary>
    private string Samples(XElement query)
    {
        var seconds = Enumerable
            .Range(0, int.Parse(All(query, "maxSample")[0]))
            .Select(age => Now.ToUnixTimeSeconds() - age)
            .ToList();
        (string Id, string Instance, int Value)[] series =
        [
            ("70", "", 4250),
            ("71", "", 250),
            ("72", "a", 30),
            ("72", "b", 10),
            ("73", "a", 2),
            ("73", "b", 10),
        ];
        string ValuesOf(int value) =>
            string.Concat(
                seconds
                    .Select((second, age) => age == 0 || second % 5 == 0 ? -1 : value)
                    .Select(each => $"<value>{each}</value>")
            );
        var times = seconds
            .Select(DateTimeOffset.FromUnixTimeSeconds)
            .Select(time => $"<sampleInfo><timestamp>{time:O}</timestamp><interval>1</interval></sampleInfo>");
        var values =
            from each in series
            where All(query, "counterId").Contains(each.Id)
            let id = $"<id><counterId>{each.Id}</counterId><instance>{each.Instance}</instance></id>"
            select $"<value>{id}{ValuesOf(each.Value)}</value>";
        return Value(query.Elements().First() + string.Concat(times) + string.Concat(values));
    }

    public sealed record Vm(string Name, int Vcpus, string Guest = "", string Annotation = "")
    {
        public bool IsOn { get; set; } = true;

        public DateTimeOffset Booted { get; set; } = DateTimeOffset.UnixEpoch;
    }
}
