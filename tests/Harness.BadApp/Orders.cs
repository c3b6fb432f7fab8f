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

    private void CarryOut(nint window)
    {
        if (!File.Exists(Given))
            return;
        File.Move(Given, Taken);
        switch (File.ReadAllText(Taken))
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
