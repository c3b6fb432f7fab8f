namespace Harness.Control.Yaml;

/// <summary>
/// A word that may stand in place of the key's number. The property then stays unset, and the binder knows of the word.
/// </summary>
[AttributeUsage(AttributeTargets.Property)]
internal sealed class OrWordAttribute(string word) : Attribute
{
    public string Word => word;
}
