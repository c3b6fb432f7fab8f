using System.CommandLine;
using Harness.Control.ThisMachine;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Cli.Commands;

internal static class InspectCommand
{
    private const double LongestWaitSeconds = 600;

    public static Command Create()
    {
        var window = new Option<string>("--window")
        {
            Description = "List only windows with this text in their title.",
            HelpName = "TEXT",
        };
        var driver = new Option<DesktopDriver?>("--driver")
        {
            Description = "The driver that finds controls. The default is win32 on Windows, and atspi on Linux.",
            HelpName = "win32|flaui|atspi",
        };
        var wait = new Option<double>("--wait")
        {
            Description = "Wait this many seconds first, so that you can open a menu.",
            HelpName = "SECONDS",
        };
        return new Command("inspect", "List this desktop's windows and controls, each with the YAML that names it.")
        {
            window,
            driver,
            wait,
        }.Does(async parsed =>
        {
            if (parsed.GetValue(wait) is not (>= 0 and <= LongestWaitSeconds))
                throw new BadInputException($"--wait must be from 0 to {LongestWaitSeconds} seconds.");
            using var signals = new Signals();
            await Task.Delay(TimeSpan.FromSeconds(parsed.GetValue(wait)), signals.Interruption.Stop);

            var order = new InspectOrder(parsed.GetValue(window), parsed.GetValue(driver));
            var found = await DesktopInspection.RunAsync(order, signals.Interruption.Stop);
            if (found.Windows.Count > 0)
                return new Reply(found, found.Lines());
            var which = order.Window is null ? "is open on this desktop" : $"has '{order.Window}' in its title";
            return new Reply(found, [$"No window {which}. Start the application first."]);
        });
    }
}
