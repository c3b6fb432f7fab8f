using Harness.Monitoring.Csv;

namespace Harness.Monitoring.Importing;

/// <summary>Reads the numbers of a small file. Its cells together decide on the decimal mark.</summary>
internal sealed class FileNumbers(ExportFile file, IEnumerable<string> cells)
{
    private readonly char[] _marks =
    [
        .. cells.Select(cell => NumberText.DecimalMarkOf(NumberText.Ungrouped(cell))).OfType<char>().Distinct(),
    ];

    /// <returns>Null unless it is a number, and not negative.</returns>
    public double? Read(string cell)
    {
        var text = NumberText.Ungrouped(cell);
        if (NumberText.IsAmbiguous(text) && _marks.Length != 1)
        {
            throw file.Problem(
                $"'{text}' may have a decimal mark or a thousands separator. Import the file as the tool wrote it."
            );
        }

        var mark = NumberText.DecimalMarkOf(text) ?? _marks.FirstOrDefault('.');
        var number = NumberText.Parse(text, mark);
        return number is >= 0 and < 1e18 ? number : null;
    }
}
