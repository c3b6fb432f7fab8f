using System.Diagnostics;

namespace Harness.EndToEnd;

/// <summary>govmomi's simulator on a loopback port, with the VMs and snapshots of tests/vcsim/farm.go.</summary>
internal sealed class SimulatedFarm : IDisposable
{
    private const string Password = "made-up";

    private readonly Process _process;
    private readonly string _changes;

    /// <param name="kind">vcenter or esxi.</param>
    public SimulatedFarm(Scratch scratch, string kind = "vcenter")
    {
        var program = Repository.PathOf("artifacts/test-tools/vcsim");
        Repository.Require(File.Exists(program), "govmomi's simulator (tests/vcsim/build.sh)");
        _changes = scratch["changes.log"];
        var start = new ProcessStartInfo(program, [kind, _changes]) { RedirectStandardError = true };
        start.Environment["VSPHERE_PASSWORD"] = Password;
        start.Environment["TMPDIR"] = Directory.CreateDirectory(scratch["datastores"]).FullName;
        _process = Process.Start(start)!;
        string[] words = [];
        while (words is not ["listening", ..])
            words = (_process.StandardError.ReadLine() ?? throw new IOException("The simulator has ended.")).Split(' ');
        _ = _process.StandardError.ReadToEndAsync();
        var passwordFile = scratch.Write("password", Password);
        Settings =
            $"address: '{words[1]}', certificate: '{words[2]}', user: root, password: {{ file: '{passwordFile}' }}, "
            + "poll_every: 400ms, timeout: 60s";
    }

    public string Settings { get; }

    /// <summary>
    /// As the simulator saw them, such as "on rdsh01 2x64" for 2 vCPUs and 64 MB. Hooks may add lines to changes.log.
    /// </summary>
    public string[] Changes => File.ReadAllLines(_changes);

    public void Dispose()
    {
        _process.Kill();
        _process.WaitForExit();
        _process.Dispose();
    }
}
