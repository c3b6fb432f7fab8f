using System.Text.Json.Serialization;
using Harness.Analysis.Findings;
using Harness.Analysis.Logons;

namespace Harness.Analysis.Imports;

/// <summary>What one export of another tool holds. Snapshots of one ControlUp view are one export.</summary>
public sealed record Import(string Name, string Format)
{
    public const string ControlUp = "controlup";
    public const string Perfmon = "perfmon";
    public const string Esxtop = "esxtop";
    public const string VCenter = "vcenter";
    public const string ProcessMonitor = "procmon";
    public const string EventLog = "eventlog";
    public const string DiskSpd = "diskspd";
    public const string PowerCli = "powercli";
    public const string LoginEnterprise = "login-enterprise";
    public const string LoginVsi = "login-vsi";
    public const string CitrixMonitor = "citrix-monitor";
    public const string Fio = "fio";
    public const string Iometer = "iometer";
    public const string PassMark = "passmark";

    /// <summary>One fingerprint for each of its files, by which a file that is imported again is known.</summary>
    public IReadOnlyList<string> Fingerprints { get; init; } = [];

    public long Rows { get; init; }

    /// <summary>The empty cells in the columns that were read.</summary>
    public long BlankCells { get; init; }

    public long BadCells { get; init; }

    public long SkippedRows { get; init; }

    /// <summary>The columns with numbers that no series was made of. A finding names them.</summary>
    public int ColumnsLeftOut { get; init; }

    public DateTimeOffset? From { get; init; }

    public DateTimeOffset? To { get; init; }

    public bool Simulated { get; init; }

    public IReadOnlyList<Series> Series { get; init; } = [];

    /// <summary>The logons that the tool timed itself. Others come from the events of all files together.</summary>
    public IReadOnlyList<Logon> Logons { get; init; } = [];

    /// <summary>The runs of a load test or a benchmark. They are never stored in a run of ours.</summary>
    [JsonIgnore]
    public IReadOnlyList<ImportedTest> Tests { get; init; } = [];

    [JsonIgnore]
    public bool IsOfLoadTests => Format is LoginEnterprise or LoginVsi;

    public IReadOnlyList<LogEvent> Events { get; init; } = [];

    public Trace? Trace { get; init; }

    public IReadOnlyList<Finding> Findings { get; init; } = [];

    public bool Overlaps(DateTimeOffset from, DateTimeOffset to) => From <= to && To >= from;
}
