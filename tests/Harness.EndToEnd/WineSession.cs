namespace Harness.EndToEnd;

/// <summary>
/// A Wine with a display of its own. One Wine takes input on one desktop at a time, so each session needs its own.
/// </summary>
internal sealed class WineSession(string prefix) : IAsyncDisposable
{
    private static readonly string Programs = Repository.PathOf("artifacts/test-tools/wine");

    private TestProcess? _display;

    /// <summary>A script that takes the place of the command <c>wine</c>.</summary>
    public string Wine => $"{prefix}.sh";

    public async Task BootAsync()
    {
        Repository.Require(File.Exists($"{Programs}/wine"), "Wine (tools/install-wine.sh)");
        _display = new TestProcess([
            "Xvfb",
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            "1024x768x24",
        ]);
        await Wait.Until(() => _display.Output.Length > 0, () => _display.Errors);
        // Debian's Wine aborts when TMPDIR is set.
        File.WriteAllText(
            $"{prefix}.env",
            $"""
            unset TMPDIR DOTNET_ROOT
            export WINEPREFIX='{prefix}' WINEDEBUG=-all WINEDLLOVERRIDES='winedbg.exe=d;winemenubuilder.exe=d'
            export DISPLAY=:{_display.Output.Trim()} LC_ALL=C.UTF-8 PATH="{Programs}:$PATH"
            """
        );
        File.WriteAllText(Wine, $"#!/bin/sh\n. '{prefix}.env'\nexec wine \"$@\"\n");
        // Without a window manager, Wine waits seconds for one unless it is told that there is none.
        await Shell(
            $"""
            chmod +x '{Wine}' && WINEDLLOVERRIDES="$WINEDLLOVERRIDES;mscoree,mshtml=" wine wineboot -i &&
            wine reg add 'HKCU\Software\Wine\X11 Driver' /v Managed /d N /f &&
            wineserver -k; wineserver -w; wineserver -p && wine wineboot
            """
        );
    }

    public Task<string> OutputOf(params string[] command) => TestProcess.OutputOf([Wine, .. command]);

    public async ValueTask DisposeAsync()
    {
        if (File.Exists(Wine))
            await Shell("wineserver -k; wineserver -w");
        _display?.Dispose();
    }

    /// <summary>Wine's own processes would hold the pipes open.</summary>
    private Task<string> Shell(string script) =>
        TestProcess.OutputOf(
            "sh",
            "-c",
            $". '{prefix}.env'; ({script}) </dev/null >>'{prefix}.log' 2>&1 || {{ cat '{prefix}.log'; exit 1; }}"
        );
}
