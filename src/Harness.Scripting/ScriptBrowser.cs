using Harness.Protocol.Workloads;

namespace Harness.Scripting;

/// <summary>
/// The browser steps. Each does what the key of its name does, and elements are named by Playwright's selectors.
/// </summary>
public sealed class ScriptBrowser
{
    /// <summary>What every action begins from. It names the frame, if there is one.</summary>
    private readonly BrowserAction _base;

    internal ScriptBrowser(BrowserAction? inFrame = null) => _base = inFrame ?? new();

    /// <summary>The same browser, for elements in this frame.</summary>
    public ScriptBrowser InFrame(string frame)
    {
        var path = _base.Frame is { } outer ? $"{outer} => {frame}" : frame;
        return new ScriptBrowser(_base with { Frame = path });
    }

    public void Goto(string address) => Do(_base with { Goto = address });

    public void Fill(string element, string text) => Do(_base with { Fill = element, Text = text });

    public void Select(string list, string option) => Do(_base with { Select = list, Option = option });

    public void Check(string box, bool isTicked = true) =>
        Do(isTicked ? _base with { Check = box } : _base with { Uncheck = box });

    public void Hover(string element) => Do(_base with { Hover = element });

    public void Click(string element) => Do(_base with { Click = element });

    /// <summary>Clicks, and answers the confirm box that comes.</summary>
    public void ClickAndConfirm(string element, bool accept = true) =>
        Do(_base with { Click = element, Dialog = accept ? DialogAnswer.Accept : DialogAnswer.Dismiss });

    /// <summary>Clicks, and goes on in the tab that opens.</summary>
    public void ClickToNewTab(string element) => Do(_base with { Click = element, Tab = TabChange.New });

    public void CloseTab() => Do(_base with { Tab = TabChange.Close });

    public void Press(string key) => Do(_base with { Press = key });

    /// <summary>Scrolls down, or up by a negative number.</summary>
    public void Scroll(int pixels) => Do(_base with { Scroll = pixels });

    public void Upload(string element, string file) => Do(_base with { Upload = element, File = file });

    public void Download(string element, string file) => Do(_base with { Download = element, File = file });

    public void WaitFor(string element) => Do(_base with { WaitFor = element });

    /// <summary>Whether it is visible now, or becomes so within that time.</summary>
    public bool Has(string element, double withinSeconds = 0)
    {
        var within = TimeSpan.FromSeconds(withinSeconds);
        var condition = new Condition
        {
            Element = element,
            Frame = _base.Frame,
            Within = within,
        };
        return ScriptRuntime.Host.IsSo(condition);
    }

    /// <summary>Waits for it, and gives its text, or a field's value.</summary>
    public string Read(string element) => ScriptRuntime.Host.Read(new() { Browser = _base with { WaitFor = element } });

    private static void Do(BrowserAction action) => ScriptRuntime.Host.Do(new() { Browser = action });
}
