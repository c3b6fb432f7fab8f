using Harness.Control.Inputs;
using Harness.Protocol.Workloads;

namespace Harness.Control.Scenarios;

/// <summary>Follows what steps make and open, to find a step that needs what no earlier one gives.</summary>
/// <param name="remembered">The names that any step of the workload remembers.</param>
internal sealed class StepDependencies(IReadOnlyList<string> remembered)
{
    private const string Since = "in setup or since the last entry";
    private const string Application = "application ";
    private const string FileOfAnyName = "download";
    private const string Script = "script";
    private const string Page = "page";
    private const string RegistryValues = "values";

    /// <summary>
    /// What the steps so far have made or opened, such as "file a.txt", "application notepad" or "page".
    /// </summary>
    private HashSet<string> _available = [];

    public StepDependencies Copy() => new(remembered) { _available = [.. _available] };

    /// <summary>Joins two branches of a workload. What either of them has made counts as available.</summary>
    public void Include(StepDependencies other) => _available.UnionWith(other._available);

    /// <summary>Checks what the step itself needs, and adds what it makes.</summary>
    public List<string> Follow(Step step)
    {
        // A script may have made or opened anything.
        List<string> problems = _available.Contains(Script) ? [] : [.. Missing(step)];
        if (step.Close is { } close)
            _available.Remove(Application + StartApplication.NameOf(close.Program));
        if (step.Registry is { Do: RegistryWork.Delete })
            _available.Remove(RegistryValues);
        _available.UnionWith(MadeBy(step));
        return problems;
    }

    private static IEnumerable<string> MadeBy(Step step)
    {
        if ((step.Write?.File ?? step.Copy?.To ?? step.Document?.File) is { } file)
            yield return $"file {file}";
        if (step.Browser?.Download is not null)
            yield return step.Browser.File is { } saved ? $"file {saved}" : FileOfAnyName;
        if (step.Start is { } start)
            yield return Application + start.ProgramName();
        if (step.Browser is not null)
            yield return Page;
        if (step.Registry is { Do: RegistryWork.Create })
            yield return RegistryValues;
        if (step.Script is not null)
            yield return Script;
        if (step.Remember is { } remember)
            yield return $"value {remember.As}";
    }

    /// <summary>
    /// The path is for the session host, whose system need not be this one. A value may begin an absolute path.
    /// </summary>
    private static bool IsInSessionFolder(string file) => file is not (['/' or '\\' or '%' or '{', ..] or [_, ':', ..]);

    private IEnumerable<string> Missing(Step step)
    {
        var uploaded = step.Browser?.Upload is null ? null : step.Browser.File;
        var file = step.Read?.File ?? step.Copy?.From ?? uploaded;
        if (file is not null && IsInSessionFolder(file) && !_available.Overlaps([$"file {file}", FileOfAnyName]))
            yield return $"no earlier step writes '{file}', and a session's folder starts empty. "
                + $"Write it first, {Since}, or give its absolute path.";
        if (MissingApplication(step) is { } application)
            yield return $"no start step {Since} opens {application} for this one.";
        if (step.Browser is { Goto: null } && !_available.Contains(Page))
            yield return $"no browser step {Since} has a goto.";
        if (
            step.Registry is { Do: RegistryWork.Read or RegistryWork.Enumerate }
            && !_available.Contains(RegistryValues)
        )
            yield return $"no registry step {Since} creates values.";

        var values = PlaceholderUse.In(step).Select(use => use.After(Placeholders.Value)).OfType<string>();
        foreach (var name in values.Intersect(remembered).Where(name => !_available.Contains($"value {name}")))
            yield return $"no step {Since} remembers '{name}'.";
    }

    private string? MissingApplication(Step step)
    {
        if ((step.Close?.Program ?? step.Switch?.Program) is { } program)
            return _available.Contains(Application + StartApplication.NameOf(program)) ? null : program;
        var needsOne = step.Start is null && step.HasDesktopAction();
        var hasOne = _available.Any(each => each.StartsWith(Application, StringComparison.Ordinal));
        return needsOne && !hasOne ? "an application" : null;
    }
}
