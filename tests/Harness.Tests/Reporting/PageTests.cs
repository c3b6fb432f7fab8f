using System.Diagnostics;
using Harness.Reporting.Pages;
using Harness.Reporting.Writers;
using Harness.Reporting.Writers.Word;

namespace Harness.Tests.Reporting;

public sealed class PageTests
{
    [Fact]
    public void A_block_that_the_template_does_not_know_is_never_left_out_silently()
    {
        var page = new Page("kind", "title", "", "", Simulated: false, [], [new Section("s", [new Film()])]);

        var layout = Layout.ForDocument(page, Theme.Plain);

        Assert.Contains(
            "cannot show a film",
            Assert.Throws<UnreachableException>(() => HtmlWriter.ForPrint(layout)).Message
        );
        Assert.Contains(
            "cannot show a film",
            Assert.Throws<UnreachableException>(() => WordWriter.Write(layout)).Message
        );
    }

    private sealed record Film() : Block("film");
}
