namespace Harness.Analysis.Imports;

/// <summary>Names in a finding: the first few, and the number of the others.</summary>
public static class NameList
{
    public static string Of(IEnumerable<string> names, int most = 5)
    {
        var all = names.Distinct().ToList();
        var first = string.Join(", ", all.Take(most));
        return all.Count <= most ? first : $"{first} and {all.Count - most:#,0} more";
    }
}
