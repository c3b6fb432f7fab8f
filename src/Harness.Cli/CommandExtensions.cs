using System.CommandLine;

namespace Harness.Cli;

/// <summary>Joins a command to its options and its action.</summary>
internal static class CommandExtensions
{
    public static Command With(this Command command, IEnumerable<Option> options)
    {
        foreach (var option in options)
            command.Options.Add(option);
        return command;
    }

    public static Command Does(this Command command, Func<ParseResult, Reply> action) =>
        command.Does(parsed => Task.FromResult(action(parsed)));

    public static Command Does(this Command command, Func<ParseResult, Task<Reply>> action)
    {
        command.SetAction((parsed, _) => new Invocation(parsed).RunAsync(action));
        return command;
    }
}
