using Microsoft.Extensions.Logging;

namespace Harness.Logging;

/// <summary>Turns a message into text that is safe to keep and to show.</summary>
internal sealed class FileLogger(string name, LogWriter writer) : ILogger
{
    internal const int LongestMessage = 16_000;

    public IDisposable? BeginScope<TState>(TState state)
        where TState : notnull => null;

    public bool IsEnabled(LogLevel logLevel) => logLevel is >= LogLevel.Information and < LogLevel.None;

    public void Log<TState>(
        LogLevel logLevel,
        EventId eventId,
        TState state,
        Exception? exception,
        Func<TState, Exception?, string> formatter
    )
    {
        if (!IsEnabled(logLevel))
            return;

        var message = formatter(state, exception);
        var whole = exception is null ? message : $"{message}\n{exception}";
        // Secrets go first, since cutting could leave half of one.
        var text = Shorten(Secrets.Hide(whole));
        var time = $"{DateTime.UtcNow:yyyy-MM-dd'T'HH:mm:ss.fff'Z'}";
        writer.Write(name, $"{time} {Word(logLevel), -5} {Indent(text)}");
    }

    private static string Word(LogLevel level) =>
        level switch
        {
            LogLevel.Information => "info",
            LogLevel.Warning => "warn",
            _ => "error",
        };

    private static string Shorten(string text) =>
        text.Length > LongestMessage ? $"{text[..LongestMessage]}... (cut)" : text;

    /// <summary>
    /// Indents later lines and drops control characters, so that another program's words can neither pass for a line of
    /// ours nor steer a terminal.
    /// </summary>
    private static string Indent(string text)
    {
        var lines = text.TrimEnd().ReplaceLineEndings("\n").Split('\n');
        return string.Join($"{Environment.NewLine}    ", lines.Select(WithoutControls));
    }

    private static string WithoutControls(string line) =>
        string.Concat(line.Select(letter => char.IsControl(letter) ? ' ' : letter));
}
