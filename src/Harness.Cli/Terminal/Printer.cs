using System.Collections.Concurrent;
using System.Text;

namespace Harness.Cli.Terminal;

/// <summary>
/// Queues what is written to an output stream, so that printing never throws and never waits. A terminal may be closed,
/// its disk full, its SSH connection stalled or its text selected, and sessions must still be logged off and hosts
/// restored.
/// </summary>
internal sealed class Printer : TextWriter
{
    /// <summary>Beyond this, a stream that takes nothing loses text.</summary>
    private const int MostWaiting = 1_000_000;

    private readonly BlockingCollection<Action> _waiting = new(MostWaiting);
    private readonly TextWriter _stream;

    public Printer(TextWriter stream)
    {
        _stream = stream;
        new Thread(Print) { IsBackground = true, Name = nameof(Printer) }.Start();
    }

    public static Printer Output { get; } = new(Console.Out);

    public static Printer Errors { get; } = new(Console.Error);

    public override Encoding Encoding => _stream.Encoding;

    /// <summary>Why some text was not printed.</summary>
    public string? Failure { get; private set; }

    /// <summary>Covers what libraries print, too.</summary>
    public static void TakeOverConsole()
    {
        Console.SetOut(Output);
        Console.SetError(Errors);
    }

    public override void Write(char value) => Write(value.ToString());

    public override void Write(char[] buffer, int index, int count) => Write(new string(buffer, index, count));

    public override void WriteLine(string? value) => Write(value + NewLine);

    public override void Write(string? value)
    {
        var isQueued = _waiting.TryAdd(() => _stream.Write(value));
        if (!isQueued)
            Failure ??= "Nothing reads it.";
    }

    /// <summary>Ends when all that was written so far has been printed, or has failed to be.</summary>
    public Task DrainAsync()
    {
        var reached = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        _waiting.Add(reached.SetResult);
        return reached.Task;
    }

    private void Print()
    {
        foreach (var print in _waiting.GetConsumingEnumerable())
        {
            try
            {
                print();
            }
            catch (Exception error)
            {
                Failure ??= error.GetBaseException().Message;
            }
        }
    }
}
