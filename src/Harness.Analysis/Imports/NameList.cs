namespace Harness.Analysis.Imports;

/// <summary>Names in a finding, each once.</summary>
public static class NameList
{
    public static string Of(IEnumerable<string> names, int most = 5) => Say.List(names.Distinct(), most);
}
