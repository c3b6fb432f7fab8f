using System.Runtime.CompilerServices;
using Harness.Monitoring.VSphere;

// Release 0.1.0 had these types in this assembly. Programs that were built against it find them in Harness.VSphere.
[assembly: TypeForwardedTo(typeof(EsxiHost))]
[assembly: TypeForwardedTo(typeof(HostCounters))]
[assembly: TypeForwardedTo(typeof(HostFindings))]
[assembly: TypeForwardedTo(typeof(HostState))]
[assembly: TypeForwardedTo(typeof(HostSwitch))]
[assembly: TypeForwardedTo(typeof(SchedulerOptions))]
[assembly: TypeForwardedTo(typeof(SwitchRules))]
[assembly: TypeForwardedTo(typeof(VSphereSession))]
[assembly: TypeForwardedTo(typeof(VmLists))]
[assembly: TypeForwardedTo(typeof(VmState))]
