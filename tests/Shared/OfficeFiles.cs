using System.IO.Compression;
using ClosedXML.Excel;
using DocumentFormat.OpenXml;
using DocumentFormat.OpenXml.Packaging;
using DocumentFormat.OpenXml.Validation;

namespace Harness.Testing;

/// <summary>Reads Word files and workbooks back.</summary>
internal static class OfficeFiles
{
    public static List<string> Faults(string file)
    {
        using OpenXmlPackage package = file.EndsWith(".docx", StringComparison.Ordinal)
            ? WordprocessingDocument.Open(file, isEditable: false)
            : SpreadsheetDocument.Open(file, isEditable: false);
        var faults = new OpenXmlValidator(FileFormatVersions.Office2019).Validate(package);
        return [.. faults.Select(fault => $"{fault.Path?.XPath}: {fault.Description}")];
    }

    /// <summary>Every part of the file, as text.</summary>
    public static string Unpacked(string file)
    {
        using var zip = ZipFile.OpenRead(file);
        return string.Concat(zip.Entries.Select(entry => new StreamReader(entry.Open()).ReadToEnd()));
    }

    /// <summary>The stored values of a table's rows, which begin two rows below its title.</summary>
    public static List<XLCellValue[]> Table(this XLWorkbook workbook, string sheet, string title)
    {
        const int Columns = 11;
        var cells = workbook.Worksheet(sheet);
        var first = cells.Column(1).CellsUsed().Last(cell => cell.CachedValue.Equals(title)).Address.RowNumber + 2;
        var rows = Enumerable.Range(first, 1000).Select(cells.Row).TakeWhile(row => !row.IsEmpty());
        return [.. rows.Select(row => Enumerable.Range(1, Columns).Select(i => row.Cell(i).CachedValue).ToArray())];
    }

    /// <summary>Every figure of a workbook that the sizing also has.</summary>
    public static void AssertAgrees(this XLWorkbook workbook, Harness.Analysis.Farms.FarmDesign farm)
    {
        static void AreEqual(IEnumerable<double?> expected, IEnumerable<XLCellValue> cells) =>
            Assert.Equal(
                expected.Select(number => number is { } known ? Math.Round(known, 4) : (double?)null),
                cells.Select(cell => cell.IsNumber ? Math.Round(cell.GetNumber(), 4) : (double?)null)
            );

        var summary = workbook.Table("summary", "With the inputs as they are now");
        AreEqual([farm.Hosts, farm.Cost, farm.TotalCost], summary.Select(row => row[1]));
        AreEqual(
            farm.Sites.SelectMany(site => new[] { site.Active, site.Spare, site.Failover, site.Hosts, site.TotalCost }),
            workbook.Table("summary", "Sites").SelectMany(row => row[1..6])
        );
        AreEqual(
            farm.Personas.SelectMany(persona => new double?[] { persona.Density, persona.FailoverDensity }),
            workbook.Table("sizing", "Users per host").SelectMany(row => row[1..3])
        );
        AreEqual(
            farm.Bill.SelectMany(line => new[] { line.Active, line.Spare, line.Failover, line.Quantity, line.Total }),
            workbook.Table("bill", "Every item at every site").SkipLast(1).SelectMany(row => row[4..8].Append(row[10]))
        );

        var changes = workbook.Table("sensitivity", "Changes").ToDictionary(row => row[0].GetText());
        var shared = farm.Sensitivity.Where(each => changes.ContainsKey(each.Variation.Change)).ToList();
        Assert.InRange(shared.Count, farm.Sensitivity.Count - 2, farm.Sensitivity.Count);
        AreEqual(
            shared.SelectMany(each => new[] { each.Hosts, each.ExtraHosts, each.TotalCost, each.ExtraCost }),
            shared.SelectMany(each => changes[each.Variation.Change][1..5])
        );

        var loads = workbook.Table("failover", "The load of the fullest pool");
        var fullest =
            from site in farm.Sites
            from each in site.Cases
            where each.Situation != Harness.Analysis.Farms.Situation.SiteDown || each.Lost is not null
            group each.Load by (site.Name, Case: each.Describe()) into pools
            select (pools.Key, Load: pools.Contains(null) ? null : pools.Max());
        foreach (var ((site, situation), load) in fullest)
            AreEqual([load], loads.Where(row => row[0].Equals(site) && row[1].Equals(situation)).Select(row => row[2]));
    }
}
