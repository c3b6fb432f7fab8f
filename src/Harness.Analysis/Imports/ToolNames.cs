namespace Harness.Analysis.Imports;

/// <summary>The tool behind each format of an import, as its makers spell it.</summary>
public static class ToolNames
{
    public static string Of(string format) =>
        format switch
        {
            Import.ControlUp => "ControlUp",
            Import.Perfmon => "Perfmon",
            Import.Esxtop => "esxtop",
            Import.VCenter => "vCenter",
            Import.ProcessMonitor => "Process Monitor",
            Import.EventLog => "Windows events",
            Import.DiskSpd => "DiskSpd",
            Import.PowerCli => "PowerCLI",
            Import.LoginEnterprise => "Login Enterprise",
            Import.LoginVsi => "Login VSI 4",
            Import.CitrixMonitor => "Citrix Monitor",
            Import.Fio => "fio",
            Import.Iometer => "Iometer",
            Import.PassMark => "PassMark",
            _ => throw new ArgumentOutOfRangeException(nameof(format), format, null),
        };
}
