using System.Runtime.CompilerServices;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Control.Studies;

// Release 0.1.0 had these types in this assembly.
// Programs that were built against it find them in Harness.Scenarios and Harness.Storage.
[assembly: TypeForwardedTo(typeof(AccountSettings))]
[assembly: TypeForwardedTo(typeof(ControllerSettings))]
[assembly: TypeForwardedTo(typeof(ExperimentSettings))]
[assembly: TypeForwardedTo(typeof(FolderNames))]
[assembly: TypeForwardedTo(typeof(Hook))]
[assembly: TypeForwardedTo(typeof(Hooks))]
[assembly: TypeForwardedTo(typeof(LauncherSettings))]
[assembly: TypeForwardedTo(typeof(PasswordSource))]
[assembly: TypeForwardedTo(typeof(Plan))]
[assembly: TypeForwardedTo(typeof(RunSource))]
[assembly: TypeForwardedTo(typeof(Scenario))]
[assembly: TypeForwardedTo(typeof(ScenarioFile))]
[assembly: TypeForwardedTo(typeof(SizingKeys))]
[assembly: TypeForwardedTo(typeof(Starters))]
[assembly: TypeForwardedTo(typeof(StoredImports))]
[assembly: TypeForwardedTo(typeof(StudyOptions))]
[assembly: TypeForwardedTo(typeof(StudySource))]
[assembly: TypeForwardedTo(typeof(Timeouts))]
[assembly: TypeForwardedTo(typeof(VSphereSettings))]
[assembly: TypeForwardedTo(typeof(Variant))]
[assembly: TypeForwardedTo(typeof(WorkloadShare))]
