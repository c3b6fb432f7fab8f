using System.ComponentModel;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Settings;

namespace Harness.Control.Scenarios;

public sealed record PasswordSource
{
    [Description("The environment variable that holds it.")]
    public string? Env { get; init; }

    [Description("The file whose first line it is."), LocalPath]
    public string? File { get; init; }

    internal bool NamesOnePlace() => (Env is null) != (File is null);

    /// <param name="key">What to call its place in a message.</param>
    internal string Read(string key)
    {
        try
        {
            var (password, place) = Env is null
                ? (System.IO.File.ReadLines(File!).FirstOrDefault(), $"the first line of {File}")
                : (Environment.GetEnvironmentVariable(Env), $"the environment variable {Env}");
            Secrets.Add(password);
            return password is not null && Accounts.IsPassword(password)
                ? password
                : throw new BadInputException(
                    $"{key}: {place} is not set, is empty, or is not one line of UTF-8. Put the password there."
                );
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            throw new BadInputException($"{key}: the file cannot be read. {error.Message}");
        }
    }
}
