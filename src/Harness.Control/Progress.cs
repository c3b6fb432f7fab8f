using Harness.Logging;

namespace Harness.Control;

/// <summary>Lines for the user, around work that must go on whether or not they can be shown.</summary>
internal sealed class Progress(Action<string> say)
{
    /// <summary>Logs the line, and shows it.</summary>
    public void Tell(string line)
    {
        Logs.Controller.Info(line.Trim());
        Show(line);
    }

    public void Show(string line)
    {
        try
        {
            say(line);
        }
        catch (Exception error)
        {
            Logs.Controller.Fault(error, "A line of progress could not be shown.");
        }
    }
}
