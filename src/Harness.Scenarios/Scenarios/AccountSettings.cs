using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Protocol.Settings;

namespace Harness.Control.Scenarios;

public sealed record AccountSettings
{
    [Description(@"A name with a running number, such as 'LAB\vdi{n:000}'.")]
    public string? Pattern { get; init; }

    [Description("The pattern's first number."), Range(0, 1_000_000)]
    public int First { get; init; } = 1;

    [
        Description("In place of a pattern, a CSV file with a column user, and optionally domain and password."),
        LocalPath
    ]
    public string? Csv { get; init; }

    [Description("Where to find the password of accounts that have none of their own.")]
    public PasswordSource? Password { get; init; }
}
