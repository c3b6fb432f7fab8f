using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using System.Globalization;
using Harness.Analysis.Trends;
using Harness.Control.Yaml;
using Harness.Protocol;
using Harness.Protocol.Files;

namespace Harness.Control.Studies;

/// <summary>The changes of a history that someone has accepted: a YAML list, with a line for each.</summary>
public static class AcceptanceFile
{
    public const string UsualName = "accepted.yaml";

    private const string ExactTime = "yyyy-MM-dd'T'HH:mm:ss.FFFFFFFK";

    private static readonly string[] Formats = ["yyyy-MM", "yyyy-MM-dd", "yyyy-MM-dd'T'HH:mmK", ExactTime];

    /// <exception cref="BadInputException">With every mistake in the file.</exception>
    public static List<Acceptance> Read(string path)
    {
        var errors = new SettingErrors();
        var root = NodeReader.ReadFile(path, errors);
        errors.ThrowIfAny();
        if (root is Mapping { Entries: [] } or Scalar { Text: null } or Sequence { Items: [] })
            return [];

        var binder = new Binder(errors);
        var underKey = new Mapping([new Entry("accepted", root!.Origin, root)], root.Origin);
        var lines = binder.Bind<Lines>(underKey).Accepted;
        for (var i = 0; i < lines.Count; i++)
        {
            if (TimeOf(lines[i].At) is null)
                binder.Report($"accepted.{i + 1}.at", "at must be a month or a day, such as 2026-03 or 2026-03-31.");
        }
        errors.ThrowIfAny();
        return
        [
            .. lines.Select(line => new Acceptance(TimeOf(line.At)!.Value, line.Note)
            {
                Metric = line.Metric,
                Series = line.Series,
            }),
        ];
    }

    /// <summary>What the file already has stays as it was written.</summary>
    public static void Append(string path, IEnumerable<Acceptance> acceptances)
    {
        var earlier = File.Exists(path) ? File.ReadAllText(path).TrimEnd() : "";
        var lines = acceptances.Select(LineOf).Prepend(earlier);
        WholeFile.Write(path, string.Join('\n', lines).TrimStart('\n') + "\n");
    }

    private static string LineOf(Acceptance acceptance)
    {
        var mapping = YamlText.Mapping(
            ("at", acceptance.At.UtcDateTime.ToString(ExactTime)),
            ("series", acceptance.Series),
            ("metric", acceptance.Metric),
            ("note", acceptance.Note)
        );
        return $"- {mapping}";
    }

    private static DateTimeOffset? TimeOf(string text) =>
        DateTimeOffset.TryParseExact(
            text.Trim(),
            Formats,
            CultureInfo.InvariantCulture,
            DateTimeStyles.AssumeUniversal,
            out var time
        )
            ? time
            : null;

    private sealed record Lines
    {
        [Description("The accepted changes.")]
        public IReadOnlyList<Line> Accepted { get; init; } = [];
    }

    private sealed record Line
    {
        [Description("From this month, day or time on, the level is the new normal."), Required]
        public string At { get; init; } = "";

        [Description("Why it is accepted."), Required]
        public string Note { get; init; } = "";

        [Description("The figure. The default is all of them.")]
        public string? Metric { get; init; }

        [Description("The series. The default is all of them.")]
        public string? Series { get; init; }
    }
}
