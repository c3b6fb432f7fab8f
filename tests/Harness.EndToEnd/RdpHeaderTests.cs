using System.Reflection;
using Harness.Launching.Rdp;
using Harness.Launching.Rdp.Checks;

namespace Harness.EndToEnd;

/// <summary>The C compiler checks each constant that we have copied from FreeRDP.</summary>
public sealed class RdpHeaderTests
{
    private static readonly string[] Headers =
    [
        "stddef.h",
        "freerdp/freerdp.h",
        "freerdp/gdi/gdi.h",
        "freerdp/client/rdpgfx.h",
        "freerdp/event.h",
    ];

    [Fact]
    public async Task Every_offset_and_number_is_that_of_the_installed_headers()
    {
        ProductTest.Needs("gcc");
        Repository.Require(Directory.Exists("/usr/include/freerdp3"), "freerdp3-dev (tools/install-test-tools.sh)");
        using var scratch = new Scratch();
        var claims =
            from type in new[] { typeof(Offsets), typeof(Layouts), typeof(RdpConstants), typeof(CheckOffsets) }
            from field in type.GetFields().Where(field => field.IsLiteral)
            from inC in field
                .GetCustomAttributes<InCAttribute>()
                .Select(attribute => attribute.Expression)
                .DefaultIfEmpty("unchecked")
            select $"_Static_assert({inC} == {field.GetRawConstantValue()}, \"{field.Name}\");";
        var includes = Headers.Select(header => $"#include <{header}>");
        var source = scratch.Write("offsets.c", string.Join('\n', includes.Concat(claims)));

        await TestProcess.OutputOf(
            "gcc",
            "-fsyntax-only",
            "-w",
            "-I/usr/include/freerdp3",
            "-I/usr/include/winpr3",
            source
        );

        Assert.InRange(claims.Count(), 100, 200);
    }
}
