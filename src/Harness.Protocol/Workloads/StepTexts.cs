namespace Harness.Protocol.Workloads;

/// <summary>
/// What becomes of a text. That decides how a value is escaped in it, and whether it may hold a secret.
/// </summary>
public enum TextUse
{
    Plain,
    Typed,
    Address,
    Selector,
}

/// <summary>
/// The one list of the texts that may hold placeholders. The controller checks them, and the agent fills them.
/// </summary>
public sealed class StepTexts(Func<string, TextUse, string> change)
{
    /// <summary>Steps inside this one are left as they are.</summary>
    public Step Change(Step step) =>
        step with
        {
            If = step.If is { } condition ? Change(condition) : null,
            Run = step.Run is { } run ? run with { Command = All(run.Command), Ready = Plain(run.Ready) } : null,
            Write = step.Write is { } write ? write with { File = Plain(write.File)! } : null,
            Read = step.Read is { } read ? read with { File = Plain(read.File)! } : null,
            Copy = step.Copy is { } copy ? copy with { From = Plain(copy.From)!, To = Plain(copy.To)! } : null,
            Document = step.Document is { } document ? document with { File = Plain(document.File)! } : null,
            Browser = step.Browser is { } browser ? Change(browser) : null,
            Start = step.Start is { } start ? Change(start) : null,
            Find = Change(step.Find),
            Click = Change(step.Click),
            Wait = Change(step.Wait),
            Assert = Change(step.Assert),
            Until = Change(step.Until),
            Type = step.Type is { } type ? type with { Text = change(type.Text, TextUse.Typed) } : null,
            Menu = step.Menu is { } menu ? menu with { Path = All(menu.Path) } : null,
            Mouse = step.Mouse is { } mouse ? mouse with { Over = Change(mouse.Over) } : null,
            Close = step.Close is { } close ? close with { Program = Plain(close.Program)! } : null,
            Switch = step.Switch is { } other ? other with { Program = Plain(other.Program)! } : null,
        };

    private BrowserAction Change(BrowserAction action) =>
        action with
        {
            Goto = One(action.Goto, TextUse.Address),
            Frame = Selector(action.Frame),
            Hover = Selector(action.Hover),
            Fill = Selector(action.Fill),
            Select = Selector(action.Select),
            Check = Selector(action.Check),
            Uncheck = Selector(action.Uncheck),
            Upload = Selector(action.Upload),
            DoubleClick = Selector(action.DoubleClick),
            Download = Selector(action.Download),
            Option = Plain(action.Option),
            File = Plain(action.File),
            Click = Selector(action.Click),
            Play = Selector(action.Play),
            WaitFor = Selector(action.WaitFor),
            Assert = Selector(action.Assert),
            Text = One(action.Text, action.Fill is null ? TextUse.Plain : TextUse.Typed),
        };

    private StartApplication Change(StartApplication start) =>
        start with
        {
            Command = All(start.Command),
            Window = Plain(start.Window),
            Folder = Plain(start.Folder),
        };

    private Condition Change(Condition condition) =>
        condition with
        {
            Element = Selector(condition.Element),
            Frame = Selector(condition.Frame),
            Window = Plain(condition.Window),
            Name = Plain(condition.Name),
            Text = Plain(condition.Text),
        };

    private Locator? Change(Locator? locator) =>
        locator is null
            ? null
            : locator with
            {
                Window = Plain(locator.Window),
                Name = Plain(locator.Name),
                Text = Plain(locator.Text),
            };

    private string[] All(IReadOnlyList<string> texts) => [.. texts.Select(text => change(text, TextUse.Plain))];

    private string? Plain(string? text) => One(text, TextUse.Plain);

    private string? Selector(string? text) => One(text, TextUse.Selector);

    private string? One(string? text, TextUse use) => text is null ? null : change(text, use);
}
