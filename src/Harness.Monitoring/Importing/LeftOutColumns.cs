using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;

namespace Harness.Monitoring.Importing;

/// <summary>Counts and names the columns of an export that gave no series.</summary>
internal static class LeftOutColumns
{
    private const int MostNamed = 10;

    /// <summary>The message names no file, so that a folder of like files says it once.</summary>
    /// <param name="names">One for each column. Columns that differ only in their instance may share one.</param>
    public static Import AddTo(Import import, IReadOnlyCollection<string> names)
    {
        if (names.Count == 0)
            return import;

        var count = Say.Count(names.Count, import.Format == Import.PowerCli ? "counter" : "column");
        var verb = names.Count == 1 ? "was" : "were";
        var list = NameList.Of(names.Select(name => $"'{name}'"), MostNamed);
        var finding = Finding.Info(
            "columns-left-out",
            $"{count} of the {import.Format} export {verb} left out: {list}.",
            "To read one under its own name, give --counter with a part of that name. "
                + "For one that is translated or renamed, give --column 'THEIRS=USUAL'."
        );
        return import with { ColumnsLeftOut = names.Count, Findings = [.. import.Findings, finding] };
    }
}
