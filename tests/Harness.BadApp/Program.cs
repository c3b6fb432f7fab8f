using System.Diagnostics;
using Harness.Agent.Editing;
using Harness.BadApp;

// The agent's editor with bad habits, for Linux and Wine.
// One that runs takes its orders through a file in the current folder, which "tell" writes.
IToolkit toolkit = OperatingSystem.IsWindows() ? new Win32Toolkit() : new GtkToolkit();
switch (args)
{
    case []:
        return Editor.Run(".", new Orders(toolkit).Follow);
    case ["tell", var order]:
        Orders.Give(order);
        return 0;
    case ["splash", var ms]:
        toolkit.ShowSplash(TimeSpan.FromMilliseconds(int.Parse(ms)));
        return Editor.Run(".");
    case ["hand-over", var ms]:
        Process.Start(Environment.ProcessPath!, ["late", ms]).Dispose();
        return 0;
    case ["late", var ms]:
        Thread.Sleep(int.Parse(ms));
        return Editor.Run(".");
    case ["steal-focus"]:
        return Editor.Run(".", StealFocus);
    case ["hung-shell", var program, .. var arguments] when OperatingSystem.IsWindows():
        Win32Toolkit.BecomeShell();
        Process.Start(program, arguments).WaitForExit();
        return 0;
    case ["crash"]:
        toolkit.Crash();
        return 1;
    default:
        return 2;
}

void StealFocus(nint window)
{
    var hasStolen = false;
    toolkit.Repeat(() =>
    {
        if (hasStolen || !toolkit.TryTakeFocus(window))
            return;
        hasStolen = true;
        Console.WriteLine("in front");
    });
}
