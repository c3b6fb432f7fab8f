namespace Harness.EndToEnd;

/// <summary>The xrdp lab, up from its first use until it is disposed of.</summary>
public sealed class Lab : IAsyncDisposable
{
    public static readonly string Scenario = Repository.PathOf("scenarios/xrdp-lab.yaml");

    private Task? _up;

    public static Task<string> Tool(params string[] arguments) =>
        TestProcess.OutputOf([Repository.PathOf("tools/lab.sh"), .. arguments]);

    public static Task NoSessionIsLeft() =>
        Wait.Until(() => Tool("sessions").Result.Length == 0, () => "A session is still open.");

    /// <param name="where">Goes before the command, to enter a namespace.</param>
    public Task Up(params string[] where) => Up(where, options: []);

    public Task UpWithAccounts(int count) => Up([], ["--accounts", $"{count}"]);

    public Task UpWithDesktop()
    {
        ProductTest.Needs("openbox", "lowriter", "localc", "evince", "chromium");
        return Up([], ["--desktop", "--accounts", "2"]);
    }

    public async ValueTask DisposeAsync()
    {
        if (_up is not { IsCompletedSuccessfully: true })
            return;
        await Tool("down");
        Assert.DoesNotContain("vdilab", await TestProcess.OutputOf("getent", "passwd"));
        Assert.DoesNotContain(":33891 ", await TestProcess.OutputOf("ss", "-Hltn"));
    }

    private Task Up(string[] where, string[] options)
    {
        ProductTest.Needs("/usr/sbin/xrdp", "Xvfb", "xfreerdp", "xfreerdp3");
        Repository.Require(Environment.IsPrivilegedProcess, "root, for the lab");
        _up ??= TestProcess.OutputOf([
            .. where,
            Repository.PathOf("tools/lab.sh"),
            "up",
            "--agent",
            AppContext.BaseDirectory,
            .. options,
        ]);
        return _up;
    }
}
