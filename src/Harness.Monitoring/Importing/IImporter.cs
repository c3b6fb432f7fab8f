using Harness.Analysis.Imports;
using Harness.Monitoring.Benchmarks;
using Harness.Monitoring.Citrix;
using Harness.Monitoring.ControlUp;
using Harness.Monitoring.Counters;
using Harness.Monitoring.Events;
using Harness.Monitoring.LoginVsi;
using Harness.Monitoring.ProcessMonitor;

namespace Harness.Monitoring.Importing;

/// <summary>Reads one kind of export.</summary>
internal interface IImporter
{
    /// <summary>
    /// In the order of reading. Events come before traces, which are cut up by the extensions in them.
    /// </summary>
    static IReadOnlyList<IImporter> All { get; } =
    [
        new EventImporter(),
        new DiskSpdImporter(),
        new FioImporter(),
        new EnterpriseImporter(),
        new MonitorImporter(),
        new PdhImporter(),
        new GetStatImporter(),
        new ChartImporter(),
        new TraceImporter(),
        new ControlUpImporter(),
        new IometerImporter(),
        new PassMarkImporter(),
        new AnalyzerImporter(),
    ];

    bool Recognises(ExportFile file);

    /// <param name="files">All of its kind, since some exports are a file for each moment.</param>
    IEnumerable<Import> Read(IEnumerable<ExportFile> files);
}
