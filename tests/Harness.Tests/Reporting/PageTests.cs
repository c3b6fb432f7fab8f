using System.Diagnostics;
using Harness.Reporting.Pages;

namespace Harness.Tests.Reporting;

public sealed class PageTests
{
    [Fact]
    public void A_block_that_the_template_does_not_know_is_never_left_out_silently()
    {
        var page = new Page("kind", "title", "", "", Simulated: false, [], [new Section("s", [new Film()])]);

        Assert.Contains("cannot show a film", Assert.Throws<UnreachableException>(page.Render).Message);
    }

    private sealed record Film() : Block("film");
}
