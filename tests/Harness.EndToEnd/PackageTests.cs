using System.IO.Compression;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;

namespace Harness.EndToEnd;

/// <summary>The packages as users get them, outside the checkout.</summary>
public sealed class PackageTests(Packages packages) : ProductTest
{
    private static readonly string[] Short =
    [
        "--set",
        "ramp={ sessions: 2, over: 1s, hold: 2s }",
        "--set",
        "baseline.probes=3",
    ];

    [Theory]
    [InlineData("archive")]
    [InlineData("tool")]
    public async Task Once_installed_init_and_run_give_a_report(string kind)
    {
        var folder = await packages.Published();
        if (kind == "archive")
        {
            await TestProcess.OutputOf(
                "tar",
                "-C",
                Scratch.Root,
                "-xf",
                Directory.GetFiles(folder, "*.tar.gz").Single()
            );
        }
        else
        {
            await Start([
                    "dotnet",
                    "tool",
                    "install",
                    "vdi-harness",
                    "--tool-path",
                    Scratch["vdi-harness"],
                    "--configfile",
                    Scratch.Write(
                        "nuget.config",
                        "<configuration><packageSources><clear/>"
                            + $"<add key='a' value='{folder}'/></packageSources></configuration>"
                    ),
                ])
                .ExitsWith(0);
        }

        var program = Scratch["vdi-harness/vdi-harness"];

        await Start([program, "init", "local", "--out", Scratch["s.yaml"]]).ExitsWith(0);
        await Start([program, "run", Scratch["s.yaml"], "--out", RunFolder, .. Short]).ExitsWith(0);

        Assert.Contains("data:image/png", File.ReadAllText(Path.Combine(RunFolder, "report.html")));
        string[] Find(string name) =>
            Directory.GetFiles(
                Scratch["vdi-harness"],
                name,
                new EnumerationOptions { RecurseSubdirectories = true, AttributesToSkip = 0 }
            );
        Assert.All(["vdi-harness-agent.exe", "vdi-harness-agentw.exe", "Install-Agent.ps1"], name =>
            Assert.NotEmpty(Find(name))
        );
        await Start([program, "try", Find("browser-worker.yaml").Single()]).ExitsWith(0);
    }

    [Theory]
    [InlineData("win-x64")]
    [InlineData("linux-x64")]
    public async Task The_agents_own_zip_has_less_than_40_MB(string runtime)
    {
        var zip = new FileInfo(await packages.Zip("vdi-harness-agent", runtime));

        Assert.InRange(zip.Length, 1, (40 << 20) - 1);
    }

    [Fact]
    public async Task The_Windows_agents_zips_hold_its_installer_and_each_library_that_it_or_FlaUI_uses()
    {
        ZipFile.ExtractToDirectory(await packages.Zip("vdi-harness-agent", "win-x64"), Scratch.Root);
        ZipFile.ExtractToDirectory(await packages.Zip("vdi-harness-agent-browser", "win-x64"), Scratch.Root);
        var folder = Scratch["vdi-harness-agent/agent"];

        List<string> needed = [$"{folder}/vdi-harness-agent.dll", .. Directory.GetFiles(folder, "Harness.*.dll")];
        for (var i = 0; i < needed.Count; i++)
        {
            Assert.True(File.Exists(needed[i]), $"{needed[i]} is missing.");
            var used = LibrariesUsedBy(needed[i]).Select(name => $"{folder}/{name}.dll");
            needed.AddRange(used.Except(needed).ToList());
        }

        Assert.True(File.Exists($"{folder}/.playwright/node/win32_x64/node.exe"));
        Assert.True(File.Exists($"{folder}/../tools/windows/Install-Agent.ps1"));
    }

    [Fact]
    public async Task The_Linux_agents_zip_names_the_zip_that_a_browser_needs_and_works_with_that()
    {
        var browserZip = await packages.Zip("vdi-harness-agent-browser", "linux-x64");
        await Unzip(await packages.Zip("vdi-harness-agent", "linux-x64"));
        const string Order = """
            {"workload":{"steps":[{"browser":{"goto":"about:blank"}}]},"probe":{},"progress_every":"00:00:05"}
            """;
        var tryStep = $"printf '%s\\n\\n' '{Order}' | '{UnzippedAgent}' try";

        var without = await TestProcess.OutputOf("sh", "-c", tryStep);
        await Unzip(browserZip);
        var with = await TestProcess.OutputOf("sh", "-c", tryStep);

        Assert.Contains($"Unzip {Path.GetFileName(browserZip)}", without);
        Assert.Matches("\"browser.start\".*\"outcome\":0", with);
    }

    [Fact]
    public async Task A_script_in_the_packaged_agent_finds_the_root_certificates_that_its_start_skipped()
    {
        await Unzip(await packages.Zip("vdi-harness-agent", "linux-x64"));
        Scratch.Write(
            "roots.cs",
            """
            using System.Security.Cryptography.X509Certificates;
            class Roots : Script
            {
                public override void Run()
                {
                    var store = new X509Store(StoreName.Root, StoreLocation.LocalMachine, OpenFlags.ReadOnly);
                    var isHidden = Environment.GetEnvironmentVariable("SSL_CERT_DIR") is not null;
                    Timer(store.Certificates.Count > 0 && !isHidden ? "roots" : "no-roots", () => { });
                }
            }
            """
        );
        const string WithSystemRoots = "env, -u, SSL_CERT_FILE, -u, SSL_CERT_DIR";
        var client = $"[{WithSystemRoots}, '{UnzippedAgent}', --user, '{{user}}', --settings, '{{settings}}']";

        await Run(
                $"target={{ connector: command, client: {client} }}",
                $"workload={Scratch.Write("w.yaml", "steps: [script: roots.cs, think: 100ms]")}",
                "ramp={ sessions: 1, over: 1s, hold: 2s }"
            )
            .ExitsWith(0);

        Assert.Equal(["roots"], Query("SELECT DISTINCT name FROM events WHERE name IN ('roots', 'no-roots')"));
    }

    private string UnzippedAgent => Scratch["vdi-harness-agent/agent/vdi-harness-agent"];

    /// <summary>Not those to which it only forwards types.</summary>
    private static List<string> LibrariesUsedBy(string library)
    {
        using var file = new PEReader(File.OpenRead(library));
        var metadata = file.GetMetadataReader();
        var names =
            from type in metadata.TypeReferences
            let scope = metadata.GetTypeReference(type).ResolutionScope
            where scope.Kind == HandleKind.AssemblyReference
            select metadata.GetString(metadata.GetAssemblyReference((AssemblyReferenceHandle)scope).Name);
        return [.. names];
    }

    private Task<string> Unzip(string zip) => TestProcess.OutputOf("unzip", "-q", zip, "-d", Scratch.Root);
}
