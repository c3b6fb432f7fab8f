using System.Text.Json;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Monitoring.Citrix;

/// <summary>Saved replies of Citrix Monitor's OData API: Sessions with their Connections, or Connections.</summary>
internal sealed class MonitorImporter : IImporter
{
    private static readonly string[] OwnKeys = ["LogOnStartDate", "LogOnEndDate", "LogOnDuration", "SessionKey"];
    private static readonly string[] Contexts = ["$metadata#Sessions", "$metadata#Connections"];

    public bool Recognises(ExportFile file)
    {
        if (!ForeignJson.IsJson(file))
            return false;

        var hasContext = Contexts.Any(context => file.Head.Contains(context, StringComparison.Ordinal));
        return hasContext || OwnKeys.Any(key => ForeignJson.HasKey(file, key));
    }

    /// <summary>The pages of a query are one import.</summary>
    public IEnumerable<Import> Read(IEnumerable<ExportFile> files)
    {
        var pages = new List<MonitorPage>();
        var connections = new List<MonitorConnection>();
        var fingerprints = new List<string>();
        foreach (var file in files)
        {
            using var document = Importer.ExplainingErrors(file.Path, () => ForeignJson.Parse(file));
            var rows = RowsOf(document.RootElement);
            var own = rows.SelectMany(MonitorConnection.AllIn).ToList();
            connections.AddRange(own);
            pages.Add(MonitorPage.Of(file.Path, document.RootElement, rows.Count, own));
            fingerprints.Add(file.Fingerprint());
        }

        var name = ExportFile.NameOfAll(pages.ConvertAll(page => page.Path));
        var distinct = Once(connections);
        var logons = distinct.Select(connection => connection.Logon).OfType<Logon>().ToList();
        var leftOut = distinct.FindAll(connection => connection.Logon is null);
        if (logons.Count == 0)
        {
            var why = leftOut.Count == 0 ? "" : $" Left out: {Reasons(leftOut)}.";
            throw new BadInputException(
                $"{name}: Citrix Monitor's replies hold no timed logon.{why} Ask for Sessions with $expand=Connections."
            );
        }

        Finding?[] findings = [LeftOut(name, leftOut, distinct.Count), Damaged(name, distinct), Missing(pages)];
        var import = new Import(name, Import.CitrixMonitor)
        {
            Fingerprints = fingerprints,
            Rows = logons.Count,
            SkippedRows = leftOut.Count,
            BadCells = distinct.Sum(connection => connection.BadPhases),
            From = logons.Min(logon => logon.Started),
            To = logons.Max(logon => logon.Started),
            Logons = logons,
            Findings = [.. findings.OfType<Finding>()],
        };
        return [import];
    }

    private static List<JsonElement> RowsOf(JsonElement reply)
    {
        var list = reply.IsList() ? reply : reply.Field("value");
        return list.IsList() ? list.Items() : [reply];
    }

    /// <summary>Queries overlap. Of two replies for one connection, the later knows more.</summary>
    private static List<MonitorConnection> Once(List<MonitorConnection> connections) =>
        [
            .. connections
                .GroupBy(connection => connection.Key)
                .Select(alike => alike.MaxBy(connection => connection.Logon?.Phases.Count ?? -1)!),
        ];

    private static string Reasons(List<MonitorConnection> leftOut) =>
        string.Join(", ", leftOut.GroupBy(each => each.WhyLeftOut, (why, alike) => $"{alike.Count():#,0} {why}"));

    private static Finding? LeftOut(string name, List<MonitorConnection> leftOut, int count)
    {
        if (leftOut.Count == 0)
            return null;

        var share = $"{leftOut.Count:#,0} of {Say.Count(count, "connection")}";
        var message = $"{name}: {share} did not count: {Reasons(leftOut)}.";
        var isUsual = leftOut.TrueForAll(connection => connection.IsNeverTimed);
        return new Finding(
            "connections-left-out",
            isUsual ? Severity.Info : Severity.Warning,
            message,
            "Monitor times only first HDX connections. Logons that never ended may be the slowest; see Director."
        );
    }

    private static Finding? Damaged(string name, List<MonitorConnection> connections)
    {
        var count = connections.Sum(connection => connection.BadPhases);
        if (count == 0)
            return null;
        return Finding.Warning(
            "bad-cells",
            $"{name}: {Say.Count(count, "phase")} had a start but no later end, and did not count.",
            "Check the clocks of the session hosts, and save replies at least five minutes after the last logon."
        );
    }

    private static Finding? Missing(List<MonitorPage> pages)
    {
        var gaps = MonitorPage.BesideGaps(pages);
        if (gaps.Count == 0)
            return null;
        return Finding.Warning(
            "page-missing",
            $"A page before or after {NameList.Of(gaps)} seems to be missing, so the figures are of only some logons.",
            "Follow each @odata.nextLink, and save every page in the same folder."
        );
    }
}
