namespace Harness.EndToEnd;

/// <summary>Each test builds a FreeRDP that differs in one way: the installed one, with a function replaced.</summary>
public sealed class RdpLibraryTests : ProductTest
{
    private const string Installed = "/usr/lib/x86_64-linux-gnu/libfreerdp3.so.3";

    private const string Prelude = """
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <signal.h>
        #include <string.h>
        #include <freerdp/freerdp.h>
        #include <freerdp/gdi/gfx.h>
        #define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))
        """;

    [Fact]
    public async Task A_version_3_that_nobody_has_listed_is_used()
    {
        await BuildOnInstalled(Version("3.999.0"));

        Assert.Contains("Nothing answers at 127.0.0.1", await ErrorsOfARun());
    }

    [Fact]
    public async Task Another_major_version_is_refused()
    {
        await BuildOnInstalled(Version("4.0.0"));

        await AssertRefused("FreeRDP 4.0.0: it is not version 3");
    }

    [Fact]
    public async Task A_library_without_a_function_is_refused()
    {
        await Build(Version("3.1.0"), "libfreerdp3.so.3");
        await Build("", "libfreerdp-client3.so.3");

        await AssertRefused("FreeRDP 3.1.0: libfreerdp3.so.3 has no function");
    }

    [Theory]
    [InlineData("memmove(&context->rail, &context->rdp, 16 * sizeof(void*))", "rdpContext.input")]
    [InlineData("context->update = (void*)0x1234", "rdpContext.update")]
    [InlineData("context->update->SurfaceFrameAcknowledge = NULL", "rdpUpdate.SurfaceFrameAcknowledge")]
    public async Task A_library_with_a_field_elsewhere_is_refused(string change, string field)
    {
        await BuildOnInstalled(
            $$"""
            BOOL freerdp_context_new(freerdp* instance) {
                BOOL made = REAL(freerdp_context_new)(instance);
                rdpContext* context = instance->context;
                {{change}};
                return made;
            }
            """
        );

        await AssertRefused($"its field {field} is not in the usual place");
    }

    [Theory]
    [InlineData("pipeline->SolidFill = NULL", "its callbacks for drawing are not in the usual places")]
    [InlineData("pipeline->SolidFill = (void*)pipeline->StartFrame", "its SolidFill drew a test picture wrongly")]
    public async Task A_library_with_other_callbacks_is_refused(string change, string difference)
    {
        await BuildOnInstalled(
            $$"""
            BOOL gdi_graphics_pipeline_init(rdpGdi* gdi, RdpgfxClientContext* pipeline) {
                BOOL made = REAL(gdi_graphics_pipeline_init)(gdi, pipeline);
                {{change}};
                return made;
            }
            """
        );

        await AssertRefused(difference);
    }

    [Fact]
    public async Task A_library_that_ends_its_process_is_refused()
    {
        // Unlike a real crash, this signal leaves no core file.
        await BuildOnInstalled("freerdp* freerdp_new(void) { raise(SIGKILL); return NULL; }");

        await AssertRefused("a trial of it ended the worker process with code 137");
    }

    [Fact]
    public async Task A_library_that_does_not_load_is_answered_with_the_package_to_install()
    {
        Scratch.Write("libfreerdp-client3.so.3", "not a library");

        Assert.Matches("found none.*libfreerdp-client3-3.*target.connector to freerdp", await ErrorsOfARun());
    }

    private static string Version(string version) =>
        $$"""const char* freerdp_get_version_string(void) { return "{{version}}"; }""";

    private async Task BuildOnInstalled(string source)
    {
        Needs("patchelf");
        Repository.Require(File.Exists(Installed), "FreeRDP 3 (tools/install-test-tools.sh)");
        var original = Scratch["liboriginal.so"];
        await TestProcess.OutputOf("patchelf", "--set-soname", "liboriginal.so", "--output", original, Installed);
        await Build(source, "libfreerdp3.so.3", "-Wl,--no-as-needed", original);
    }

    private async Task Build(string source, string library, params string[] linking)
    {
        Needs("gcc");
        Repository.Require(Directory.Exists("/usr/include/freerdp3"), "freerdp3-dev (tools/install-test-tools.sh)");
        var file = Scratch.Write("library.c", $"{Prelude}\n{source}\n");
        string[] options = ["-shared", "-fPIC", "-w", "-I/usr/include/freerdp3", "-I/usr/include/winpr3"];
        await TestProcess.OutputOf(["gcc", .. options, "-o", Scratch[library], file, .. linking]);
    }

    private async Task AssertRefused(string difference)
    {
        var errors = await ErrorsOfARun();
        Assert.Contains("The rdp connector cannot use the installed FreeRDP", errors);
        Assert.Contains(difference, errors);
        Assert.Contains("set target.connector to freerdp", errors);
        Assert.False(Directory.Exists(RunFolder));
    }

    /// <summary>The library is checked first. A run that gets past it then finds its port closed.</summary>
    private async Task<string> ErrorsOfARun()
    {
        var target = $"target={{ connector: rdp, address: '127.0.0.1:{FreePort()}' }}";
        const string Accounts = "accounts={ pattern: 'u{n}', password: { env: VDI_PASSWORD } }";
        var run = Start(
            [Cli, "run", LightScenario(), "--out", RunFolder, "--set", target, "--set", Accounts],
            ("LD_LIBRARY_PATH", Scratch.Root)
        );
        return (await run.ExitsWith(3)).Errors;
    }
}
