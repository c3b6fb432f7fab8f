using System.Collections;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Lists;

/// <summary>
/// A run's steps in half the memory of a list, and with no reference for the garbage collector to follow. A large run
/// has millions, but few different names and outcomes.
/// </summary>
public sealed class StepLog : IReadOnlyList<StepTiming>
{
    private readonly PagedList<Entry> _entries = new();
    private readonly List<Label> _labels = [];
    private readonly Dictionary<Label, int> _labelNumbers = [];

    /// <summary>
    /// For each label, the one that came after it last. Workloads loop, so that spares most look-ups.
    /// </summary>
    private readonly List<int> _followers = [];
    private int _latest;

    public int Count => _entries.Count;

    internal IReadOnlyList<Label> Labels => _labels;

    /// <summary>All steps in order, for a pass that cannot afford a call for each.</summary>
    internal IEnumerable<ArraySegment<Entry>> Pages => _entries.Pages;

    public StepTiming this[int index] => Unpack(_entries[index]);

    /// <summary>Packs the steps, unless they are a log already.</summary>
    public static StepLog Of(IEnumerable<StepTiming> steps)
    {
        if (steps is StepLog ready)
            return ready;

        var log = new StepLog();
        foreach (var step in steps)
            log.Add(step);
        return log;
    }

    public void Add(StepTiming step)
    {
        var label = new Label(step.Kind, step.Name, step.Outcome, step.Detail, step.IsGroup);
        _latest = NumberOf(label);
        _entries.Add(new Entry(step.AtMs, step.Ms, step.Session, _latest));
    }

    public IEnumerator<StepTiming> GetEnumerator() => Labelled(_ => true).GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <param name="isWanted">Is asked once for each label, and not for each step.</param>
    internal IEnumerable<StepTiming> Labelled(Func<Label, bool> isWanted)
    {
        var wanted = _labels.Select(isWanted).ToArray();
        if (!wanted.Contains(true))
            yield break;

        foreach (var page in Pages)
        {
            for (var i = 0; i < page.Count; i++)
            {
                if (wanted[page[i].Label])
                    yield return Unpack(page[i]);
            }
        }
    }

    private StepTiming Unpack(Entry entry)
    {
        var (kind, name, outcome, detail, isGroup) = _labels[entry.Label];
        return new StepTiming(entry.AtMs, entry.Session, kind, name, entry.Ms, outcome, detail) { IsGroup = isGroup };
    }

    private int NumberOf(Label label)
    {
        if (Count > 0 && _labels[_followers[_latest]] == label)
            return _followers[_latest];
        if (!_labelNumbers.TryGetValue(label, out var number))
        {
            number = _labels.Count;
            _labels.Add(label);
            _followers.Add(number);
            _labelNumbers[label] = number;
        }

        _followers[_latest] = number;
        return number;
    }

    /// <param name="Label">Its place in <see cref="Labels"/>.</param>
    internal readonly record struct Entry(double AtMs, double Ms, int Session, int Label);

    /// <summary>What many steps have in common.</summary>
    internal readonly record struct Label(EventKind Kind, string Name, Outcome Outcome, string? Detail, bool IsGroup);
}
