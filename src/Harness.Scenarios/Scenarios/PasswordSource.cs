using System.ComponentModel;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Settings;

namespace Harness.Control.Scenarios;

public sealed record PasswordSource
{
    [Description("The environment variable that holds the password.")]
    public string? Env { get; init; }

    [Description("The file whose first line is the password."), LocalPath]
    public string? File { get; init; }

    internal bool NamesOnePlace() => (Env is null) != (File is null);

    /// <param name="key">What to call its place in a message.</param>
    internal string Read(string key)
    {
        var password = Env is null ? ReadFirstLine(key) : Environment.GetEnvironmentVariable(Env);
        Secrets.Add(password);
        if (password is not null && Accounts.IsPassword(password))
            return password;

        var place = Env is null ? $"the first line of {File}" : $"the environment variable {Env}";
        throw new BadInputException(
            $"{key}: {place} is not set, is empty, or is not one line of UTF-8. Put the password there."
        );
    }

    private string? ReadFirstLine(string key)
    {
        try
        {
            return System.IO.File.ReadLines(File!).FirstOrDefault();
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            throw new BadInputException($"{key}: the file cannot be read. {error.Message}");
        }
    }
}
