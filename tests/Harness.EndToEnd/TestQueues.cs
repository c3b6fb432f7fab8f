using Harness.EndToEnd;
using Xunit.Sdk;
using Xunit.v3;

[assembly: CollectionBehavior(MaxParallelThreads = 3)]
[assembly: TestCollectionOrderer(typeof(TestQueues))]

namespace Harness.EndToEnd;

/// <summary>Most tests mainly wait, so a few classes run side by side. The two longest queues start first.</summary>
public sealed class TestQueues : ITestCollectionOrderer
{
    /// <summary>A machine has one lab.</summary>
    public const string Lab = "lab";

    public const string Packages = "packages";

    public IReadOnlyCollection<T> OrderTestCollections<T>(IReadOnlyCollection<T> testCollections)
        where T : ITestCollection =>
        [
            .. testCollections
                .OrderBy(each => each.TestCollectionDisplayName is not (Lab or Packages))
                .ThenBy(each => each.TestCollectionDisplayName, StringComparer.Ordinal),
        ];
}
