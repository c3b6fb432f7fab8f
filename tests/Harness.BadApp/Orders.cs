namespace Harness.BadApp;

/// <summary>Lets a workload say when the application misbehaves, so that no test depends on timing.</summary>
internal sealed class Orders(IToolkit toolkit)
{
    private const string Given = "order";
    private const string Taken = "order-taken";

    /// <summary>Returns once the order is being carried out.</summary>
    public static void Give(string order)
    {
        File.WriteAllText("order-draft", order);
        File.Move("order-draft", Given);
        while (File.Exists(Given) || File.Exists(Taken))
            Thread.Sleep(20);
    }

    public void Follow(nint window) => toolkit.Repeat(() => CarryOut(window));

    private static void Confirm() => File.Delete(Taken);

    /// <summary>
    /// The giver may still hold the file open from its move. Windows would then refuse a reader that does not share
    /// deleting, and swallow the error, since this runs in a timer.
    /// </summary>
    private static string ReadTaken()
    {
        using var file = new FileStream(Taken, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete);
        using var reader = new StreamReader(file);
        return reader.ReadToEnd();
    }

    private void CarryOut(nint window)
    {
        if (!File.Exists(Given))
            return;
        File.Move(Given, Taken);
        switch (ReadTaken())
        {
            case "hang":
                Confirm();
                Thread.Sleep(TimeSpan.FromMinutes(10));
                break;
            case "crash":
                Confirm();
                toolkit.Crash();
                break;
            case var title:
                toolkit.ShowModalDialog(window, title, Confirm);
                break;
        }
    }
}
