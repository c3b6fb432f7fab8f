using System.Text.RegularExpressions;
using System.Xml.Linq;
using Harness.Analysis.Gating;
using Harness.Reporting.Writers;

namespace Harness.Reporting.Data;

/// <summary>Gates and verdicts in the formats that pipelines show.</summary>
public static partial class CheckFiles
{
    public static string JUnit(CheckList list)
    {
        static XAttribute[] Counts(IReadOnlyCollection<Check> checks) =>
            [
                new("tests", checks.Count),
                new("failures", checks.Count(check => check.Result == CheckResult.Failed)),
                new("skipped", checks.Count(check => check.Result == CheckResult.NotJudged)),
            ];

        var suites = list
            .Checks.GroupBy(check => check.Group + SimulatedSuffix(list))
            .Select(group => new XElement(
                "testsuite",
                Attribute("name", group.Key),
                Counts([.. group]),
                group.Select(each => TestCase(group.Key, each))
            ));
        var all = new XElement(
            "testsuites",
            Attribute("name", list.Name + SimulatedSuffix(list)),
            Counts(list.Checks),
            suites
        );
        return $"<?xml version=\"1.0\" encoding=\"utf-8\"?>\n{all}\n";
    }

    /// <summary>What failed comes first.</summary>
    public static string Markdown(CheckList list)
    {
        static string Row(Check check)
        {
            var result = check.Result switch
            {
                CheckResult.Failed => "**FAILED**",
                CheckResult.Passed => "passed",
                _ => "not judged",
            };
            return $"| {result} | {Escaped(check.Group)} | {Escaped(check.Name)} | {Escaped(check.Message)} |";
        }

        string[] lines =
        [
            $"## {Escaped(list.Name)}{SimulatedSuffix(list)}",
            "",
            Escaped(list.Answer),
            "",
            "| Result | Of | Check | Details |",
            "|---|---|---|---|",
            .. list.Checks.OrderBy(check => check.Result != CheckResult.Failed).Select(Row),
        ];
        return string.Join('\n', lines) + "\n";
    }

    private static string SimulatedSuffix(CheckList list) => list.Simulated ? " (simulated)" : "";

    private static XElement TestCase(string group, Check check)
    {
        var message = XmlText.Storable(check.Message);
        var detail = check.Result switch
        {
            CheckResult.Failed => new XElement("failure", Attribute("message", message), message),
            CheckResult.NotJudged => new XElement("skipped", Attribute("message", message)),
            _ => new XElement("system-out", message),
        };
        return new XElement("testcase", Attribute("classname", group), Attribute("name", check.Name), detail);
    }

    private static XAttribute Attribute(string name, string text) => new(name, XmlText.Storable(text));

    /// <summary>A user's text must not become a link, a mention, markup or another cell.</summary>
    private static string Escaped(string text) => Markup().Replace(text.ReplaceLineEndings(" "), @"\$0");

    [GeneratedRegex(@"[\\`*_\[\]<>|&~#@$!]|:(?=//)|^[-+]")]
    private static partial Regex Markup();
}
