using YamlDotNet.Core;
using YamlDotNet.Core.Events;
using ScalarEvent = YamlDotNet.Core.Events.Scalar;

namespace Harness.Control.Yaml;

/// <summary>Turns YAML into nodes, within limits on size and nesting that count each alias in full.</summary>
internal sealed class NodeReader
{
    private const int MostMegabytes = 1;
    private const int MostBytes = MostMegabytes * 1024 * 1024;
    private const int MostNodes = 100_000;
    private const int MostDepth = 32;

    private readonly Dictionary<AnchorName, (Node Node, int Size)> _anchors = [];
    private readonly Parser _parser;
    private readonly Source _source;
    private readonly SettingErrors _errors;
    private int _nodeCount;

    private NodeReader(string text, Source source, SettingErrors errors)
    {
        _parser = new Parser(new StringReader(text));
        _source = source;
        _errors = errors;
    }

    /// <param name="namedAt">Where to report that the file cannot be read.</param>
    /// <returns>Null after a mistake that leaves nothing to go on with.</returns>
    public static Node? ReadFile(string path, SettingErrors errors, Origin? namedAt = null)
    {
        try
        {
            var file = new FileInfo(path);
            if (!file.Exists)
                throw new IOException("There is no such file.");
            if (file.Length > MostBytes)
                throw new IOException($"It is larger than the limit of {MostMegabytes} MB.");

            var text = File.ReadAllText(path);
            var lines = text.ReplaceLineEndings("\n").Split('\n');
            return Read(text, new Source(path, Path.GetDirectoryName(path) ?? "", lines), errors);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            var origin = namedAt ?? new Origin(new Source(path, "", []));
            var subject = namedAt is null ? "the file" : path;
            errors.Add(origin, $"{subject} cannot be read. {error.Message}");
            return null;
        }
    }

    public static Node? Read(string text, Source source, SettingErrors errors)
    {
        var reader = new NodeReader(text, source, errors);
        try
        {
            return reader.ReadDocument();
        }
        catch (Exception error) when (error is YamlException or InvalidOperationException)
        {
            reader.ReportSyntaxError(error);
            return null;
        }
    }

    private void ReportSyntaxError(Exception error)
    {
        var why = error is YamlException ? error.Message : "A bracket or a quote is probably not closed.";
        if (Escapes.AreCauseOf(why))
            why = $"{why} {Escapes.Advice}.";

        var origin = At((error as YamlException)?.Start ?? _parser.Current?.End ?? Mark.Empty);
        if (why.Contains(" tab ", StringComparison.Ordinal))
        {
            // The parser blames the line before a tab.
            var tabbed = _source.Lines.ToList().FindIndex(line => line.TrimStart(' ').StartsWith('\t'));
            if (tabbed >= 0)
                origin = new Origin(_source, tabbed + 1, 1);
        }
        _errors.Add(origin, $"this is not valid YAML. {why}");
    }

    private Node ReadDocument()
    {
        _parser.Consume<StreamStart>();
        if (!_parser.TryConsume<DocumentStart>(out _))
            return new Mapping([], new Origin(_source));
        var root = ReadNode(0);
        _parser.Consume<DocumentEnd>();
        if (_parser.TryConsume<DocumentStart>(out var second))
            _errors.Add(At(second.Start), "a second document starts here, and a file may hold only one.");
        return root;
    }

    private Node ReadNode(int depth)
    {
        var countBefore = _nodeCount;
        _nodeCount++;
        var start = _parser.Consume<ParsingEvent>();
        if (depth > MostDepth || _nodeCount > MostNodes)
            throw ErrorAt(start, $"It exceeds the limit of {MostDepth} levels or {MostNodes:#,0} values.");
        if (start is AnchorAlias alias)
            return Resolve(alias);

        var origin = At(start.Start);
        Node node = start switch
        {
            ScalarEvent { Style: ScalarStyle.Plain, Value: "" or "~" or "null" } => new Scalar(null, origin),
            ScalarEvent scalar => new Scalar(scalar.Value, origin),
            SequenceStart => ReadSequence(origin, depth),
            _ => ReadMapping(origin, depth),
        };
        if (start is NodeEvent { Anchor.IsEmpty: false } named)
            _anchors[named.Anchor] = (node, _nodeCount - countBefore);
        return node;
    }

    private Node Resolve(AnchorAlias alias)
    {
        if (!_anchors.TryGetValue(alias.Value, out var anchored))
            throw ErrorAt(alias, "An alias names no anchor. Put quotes around a value that starts with *.");

        _nodeCount += anchored.Size;
        if (_nodeCount > MostNodes)
            throw ErrorAt(alias, $"Its aliases exceed the limit of {MostNodes:#,0} values.");
        return anchored.Node;
    }

    private static YamlException ErrorAt(ParsingEvent where, string message) => new(where.Start, where.End, message);

    private Sequence ReadSequence(Origin origin, int depth)
    {
        var items = new List<Node>();
        while (!_parser.TryConsume<SequenceEnd>(out _))
            items.Add(ReadNode(depth + 1));
        return new Sequence(items, origin);
    }

    private Mapping ReadMapping(Origin origin, int depth)
    {
        var entries = new List<Entry>();
        var keys = new HashSet<string>();
        long? numberEnd = null;
        while (!_parser.TryConsume<MappingEnd>(out _))
        {
            var followsNumber = numberEnd is { } end && _parser.Current?.Start.Index == end + 1;
            var key = ReadNode(depth + 1);
            var endOfValue = EndOfNextNumber();
            var value = ReadNode(depth + 1);
            if (followsNumber && key is Scalar { Text: [>= '0' and <= '9', ..] rest } && value is Scalar { Text: null })
            {
                // In { host_price: 18,000 }, YAML sees the number 18 and a key 000.
                // They are joined again, so that the key's own check can say what is wrong.
                var number = (Scalar)entries[^1].Value;
                entries[^1] = entries[^1] with { Value = number with { Text = $"{number.Text},{rest}" } };
                numberEnd += 1 + rest.Length;
                continue;
            }

            numberEnd = null;
            if (key is not Scalar { Text: { } name })
            {
                _errors.Add(key.Origin, "a key must be a word.");
            }
            else if (!keys.Add(name))
            {
                _errors.Add(key.Origin, $"the key '{name}' is given twice.");
            }
            else
            {
                entries.Add(new Entry(name, key.Origin, value));
                numberEnd = endOfValue;
            }
        }
        return new Mapping(entries, origin);
    }

    /// <returns>Null unless the next value is digits without quotes.</returns>
    private long? EndOfNextNumber()
    {
        if (!_parser.Accept<ScalarEvent>(out var next) || next.Style != ScalarStyle.Plain)
            return null;
        var isNumber =
            next.Value.Length > 0 && next.Value.All(letter => char.IsAsciiDigit(letter) || letter is '.' or '-');
        return isNumber ? next.End.Index : null;
    }

    private Origin At(Mark mark) =>
        _source.Lines.Count == 0 ? new(_source) : new(_source, (int)mark.Line, (int)Math.Max(1, mark.Column));
}
