using Microsoft.Extensions.Logging;

namespace Harness.Logging;

/// <summary>The logs are sentences for a person, so no message has fields of its own.</summary>
public static partial class LoggerMessages
{
    [LoggerMessage(Level = LogLevel.Information, Message = "{text}")]
    public static partial void Info(this ILogger logger, string text);

    [LoggerMessage(Level = LogLevel.Warning, Message = "{text}")]
    public static partial void Warn(this ILogger logger, string text);

    /// <summary>Also writes the stack trace.</summary>
    [LoggerMessage(Level = LogLevel.Error, Message = "{text}")]
    public static partial void Fault(this ILogger logger, Exception error, string text);
}
