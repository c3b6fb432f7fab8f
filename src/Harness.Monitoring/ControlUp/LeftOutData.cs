using System.Text.RegularExpressions;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.ControlUp;

/// <summary>What the snapshots of one view hold and do not count, gathered over all of them.</summary>
internal sealed partial class LeftOutData
{
    /// <summary>Enough to see whether a column holds numbers.</summary>
    private const int RowsOfEvidence = 100;

    private readonly HashSet<string> _columns = [];
    private readonly List<string> _totals = [];
    private readonly HashSet<string> _silentMachines = [];
    private readonly Dictionary<(string User, string? Host, string Id), bool> _isTimed = [];

    /// <summary>Notes those of the unread columns in which this row has a number.</summary>
    public void Columns(CsvStream rows, IEnumerable<int> unread)
    {
        if (rows.Rows <= RowsOfEvidence)
            _columns.UnionWith(
                unread.Where(column => Number().IsMatch(rows[column])).Select(column => rows.Names[column])
            );
    }

    public void Total(string label, string path, long line) => _totals.Add($"'{label}' in {path}:{line}");

    public void SilentMachine(string name) => _silentMachines.Add(name);

    public void Session(string user, string? host, string id, bool isTimed) =>
        _isTimed[(user, host, id)] = isTimed || _isTimed.GetValueOrDefault((user, host, id));

    public Import AddTo(Import import) =>
        LeftOutColumns.AddTo(import with { Findings = [.. import.Findings, .. Findings(import.Name)] }, _columns);

    private IEnumerable<Finding> Findings(string name)
    {
        if (_totals.Count > 0)
        {
            yield return Finding.Info(
                "total-rows",
                $"{Say.Count(_totals.Count, "row")} of totals did not count: {NameList.Of(_totals, most: 2)}.",
                "Means are worked out from the other rows."
            );
        }

        if (_silentMachines.Count > 0)
        {
            var machines = Say.Count(_silentMachines.Count, "machine");
            var list = NameList.Of(_silentMachines);
            yield return Finding.Info(
                "machines-not-reporting",
                $"{name}: the zeros of {machines} with a Status other than Ready did not count: {list}.",
                "ControlUp writes 0.00 for what it could not measure."
            );
        }

        var untimed = _isTimed.Where(session => !session.Value).Select(session => session.Key.User).ToList();
        if (untimed.Count > 0)
        {
            var share = $"{untimed.Count:#,0} of {Say.Count(_isTimed.Count, "session")}";
            yield return Finding.Warning(
                "logons-untimed",
                $"{name}: no snapshot has a Logon Duration for {share}: {NameList.Of(untimed)}. "
                    + "If those logons hung, the logon times are too low.",
                "ControlUp has none for a logon that has not ended, or that it did not watch. "
                    + "Export later snapshots too, or import the host's events."
            );
        }
    }

    /// <summary>As 1,250.00 or "8 (GB)", and not as a date or an address.</summary>
    [GeneratedRegex(@"^-?[0-9]+([., ][0-9]{3})*([.,][0-9]+)? *(%|\([^)]*\))?$")]
    private static partial Regex Number();
}
