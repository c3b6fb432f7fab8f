using Harness.EndToEnd;
using Xunit.Sdk;
using Xunit.v3;

// A test waits for about half of its time, so four classes at once keep two cores busy. More slow the lab's logons.
[assembly: CollectionBehavior(MaxParallelThreads = 4)]
[assembly: TestCollectionOrderer(typeof(TestQueues))]
[assembly: AssemblyFixture(typeof(Packages))]

namespace Harness.EndToEnd;

/// <summary>The tests of a queue run one after the other. A class that names no queue is a queue of its own.</summary>
public sealed class TestQueues : ITestCollectionOrderer
{
    /// <summary>A machine has one lab.</summary>
    public const string Lab = "lab";

    /// <summary>The classes that read one run of the shipped rehearsal.</summary>
    public const string Rehearsal = "rehearsal";

    /// <summary>These start first, so that none of them is left to run alone at the end.</summary>
    private static readonly string[] Longest =
    [
        Lab,
        nameof(WineTests),
        nameof(SteadyTests),
        nameof(SchedulerTests),
        nameof(LocalRunTests),
        Rehearsal,
        nameof(LinuxDesktopTests),
        nameof(ExperimentTests),
        nameof(BrokerTests),
        nameof(FarmReportTests),
        nameof(LivePageTests),
        nameof(ShadowServerTests),
        nameof(CommandConnectorTests),
        nameof(OwnFaultTests),
        nameof(DisturbanceTests),
        nameof(WebApplicationTests),
        // By now the Wine tests have had the packages published, so these need not wait for them.
        nameof(PackageTests),
    ];

    public IReadOnlyCollection<T> OrderTestCollections<T>(IReadOnlyCollection<T> testCollections)
        where T : ITestCollection =>
        [
            .. testCollections
                .OrderBy(each => PlaceOf(each.TestCollectionDisplayName))
                .ThenBy(each => each.TestCollectionDisplayName, StringComparer.Ordinal),
        ];

    /// <param name="displayName">A queue's name, or xUnit's "Test collection for NAMESPACE.CLASS (id: ...)".</param>
    private static int PlaceOf(string displayName)
    {
        var words = displayName.Split(' ', '.');
        var place = Array.FindIndex(Longest, words.Contains);
        return place < 0 ? Longest.Length : place;
    }
}
