using System.Collections.Concurrent;
using System.Reflection;
using Harness.EndToEnd;
using Xunit.Sdk;
using Xunit.v3;

[assembly: TestFramework(typeof(OrderedFramework))]

namespace Harness.EndToEnd;

/// <summary>
/// xUnit, with the queues started in the order of <see cref="TestQueues"/>. By itself it lets them race for the free
/// places, so the longest can start last and then run alone for minutes.
/// </summary>
public sealed class OrderedFramework : XunitTestFramework
{
    protected override ITestFrameworkExecutor CreateExecutor(Assembly assembly) =>
        new Executor(new XunitTestAssembly(assembly));

    private sealed class Executor(IXunitTestAssembly assembly) : XunitTestFrameworkExecutor(assembly)
    {
        public override async ValueTask RunTestCases(
            IReadOnlyCollection<IXunitTestCase> testCases,
            IMessageSink executionMessageSink,
            ITestFrameworkExecutionOptions executionOptions,
            CancellationToken cancellationToken
        ) => await new Runner().Run(TestAssembly, testCases, executionMessageSink, executionOptions, cancellationToken);
    }

    private sealed class Runner : XunitTestAssemblyRunner
    {
        protected override async ValueTask<RunSummary> RunTestCollections(
            XunitTestAssemblyRunnerContext ctxt,
            Exception? exception
        )
        {
            if (exception is not null || ctxt.DisableParallelization)
                return await base.RunTestCollections(ctxt, exception);

            var queues = OrderTestCollections(ctxt);
            var together = queues.Where(queue => !queue.Collection.DisableParallelization);
            var alone = queues.Where(queue => queue.Collection.DisableParallelization);

            var summaries = new ConcurrentBag<RunSummary>();
            var inParallel = new ParallelOptions { MaxDegreeOfParallelism = ctxt.MaxParallelThreads };
            await Parallel.ForEachAsync(together, inParallel, async (queue, _) =>
                summaries.Add(await RunTestCollection(ctxt, queue.Collection, queue.TestCases))
            );
            foreach (var queue in alone)
                summaries.Add(await RunTestCollection(ctxt, queue.Collection, queue.TestCases));

            var total = new RunSummary();
            foreach (var summary in summaries)
                total.Aggregate(summary);
            return total;
        }
    }
}
