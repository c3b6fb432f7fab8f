using System.Collections;
using Harness.Analysis.Lists;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Control.Storage;

/// <summary>
/// A run's steps in half the memory of a list, and with no reference for the garbage collector to follow. A large run
/// has millions, but few different names and outcomes.
/// </summary>
internal sealed class StepLog : IReadOnlyList<StepTiming>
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

    public StepTiming this[int index]
    {
        get
        {
            var entry = _entries[index];
            var label = _labels[entry.Label];
            return new StepTiming(
                entry.AtMs,
                entry.Session,
                label.Kind,
                label.Name,
                entry.Ms,
                label.Outcome,
                label.Detail
            )
            {
                IsGroup = label.IsGroup,
            };
        }
    }

    public void Add(StepTiming step)
    {
        var label = new Label(step.Kind, step.Name, step.Outcome, step.Detail, step.IsGroup);
        _entries.Add(new Entry(step.AtMs, step.Ms, step.Session, NumberOf(label)));
    }

    public IEnumerator<StepTiming> GetEnumerator()
    {
        for (var i = 0; i < Count; i++)
            yield return this[i];
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    private int NumberOf(Label label)
    {
        if (Count > 0 && _labels[_followers[_latest]] == label)
            return _latest = _followers[_latest];
        if (!_labelNumbers.TryGetValue(label, out var number))
        {
            number = _labels.Count;
            _labels.Add(label);
            _followers.Add(number);
            _labelNumbers[label] = number;
        }

        _followers[_latest] = number;
        return _latest = number;
    }

    private readonly record struct Entry(double AtMs, double Ms, int Session, int Label);

    private readonly record struct Label(EventKind Kind, string Name, Outcome Outcome, string? Detail, bool IsGroup);
}
