using System.CommandLine;
using Harness.Protocol;

namespace Harness.Cli;

/// <summary>Joins a command to its options and its action.</summary>
internal static class Wiring
{
    public static Command With(this Command command, IEnumerable<Option> options)
    {
        foreach (var option in options)
            command.Options.Add(option);
        return command;
    }

    public static Command Does(this Command command, Func<ParseResult, Reply> action) =>
        command.Does(parsed => Task.FromResult(action(parsed)));

    /// <summary>Each failure that a user can bring about becomes one message and an exit code.</summary>
    public static Command Does(this Command command, Func<ParseResult, Task<Reply>> action)
    {
        command.SetAction(
            async (parsed, _) =>
            {
                Reply reply;
                try
                {
                    reply = parsed.Tokens.Any(token => token.Value.Length == 0)
                        ? throw new BadInputException("An argument is empty.")
                        : await action(parsed);
                }
                catch (BadInputException error)
                {
                    reply = Reply.Failure(ExitCodes.BadInput, error.Problems);
                }
                catch (Exception error) when (error is RunFailedException or IOException or UnauthorizedAccessException)
                {
                    reply = Reply.Failure(
                        error is RunFailedException ? ExitCodes.RunFailed : ExitCodes.BadInput,
                        [error.Message]
                    );
                }
                catch (OperationCanceledException)
                {
                    reply = Reply.Failure(ExitCodes.Interrupted, ["Interrupted."]);
                }
                return reply.Show(parsed.GetValue(Reply.JsonOption));
            }
        );
        return command;
    }
}
