using System.IO.Enumeration;

namespace Harness.Monitoring.VSphere;

/// <summary>The VMs that a scenario names. In a name, a star is anything.</summary>
/// <param name="Test">The test VMs of every configuration on this host.</param>
/// <param name="Other">The VMs that may run beside them.</param>
public sealed record VmLists(IReadOnlyList<string> Test, IReadOnlyList<string> Other)
{
    public static bool Lists(IEnumerable<string> patterns, VmState vm) => Matches(patterns, vm.Name);

    public bool IsTest(VmState vm) => HasTestVm(vm.Name);

    public bool HasTestVm(string name) => Matches(Test, name) && !Matches(Other, name);

    public bool IsUnlisted(VmState vm) => !Lists(Test, vm) && !Lists(Other, vm);

    private static bool Matches(IEnumerable<string> patterns, string name) =>
        patterns.Any(pattern => FileSystemName.MatchesSimpleExpression(pattern.Replace(@"\", @"\\"), name));
}
