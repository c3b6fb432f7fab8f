using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Protocol;

namespace Harness.Tests.Control;

public sealed class AccountTests : IDisposable
{
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void A_pattern_numbers_its_accounts() =>
        Assert.Equal(
            [(@"LAB\vdi009", "vdi009", " s3 cret "), (@"LAB\vdi010", "vdi010", " s3 cret ")],
            Load(
                    new AccountSettings
                    {
                        Pattern = @"LAB\vdi{n:000}",
                        First = 9,
                        Password = Shared(" s3 cret \r\n"),
                    }
                )
                .Select(a => (a.Name, a.User, a.Password))
        );

    [Theory]
    [InlineData("user,domain,password\nann,LAB,\"a,\"\"b\"\nbob@lab.example,LAB,\n")]
    [InlineData(
        "Test accounts\r\n\r\nPassword;User Name;Domain\r\n\"a,\"\"b\"; ann ;LAB\r\n;;\r\n;bob@lab.example;\r\n"
    )]
    public void A_CSV_gives_each_account_its_own_password_or_the_shared_one(string csv) =>
        Assert.Equal(
            [(@"LAB\ann", "a,\"b"), ("bob@lab.example", "shared")],
            Load(new AccountSettings { Csv = _scratch.Write("a.csv", csv), Password = Shared("shared") })
                .Select(a => (a.Name, a.Password))
        );

    [Theory]
    [InlineData("ann,hunter2\nbob,hunter2\n", "header with a column 'user'")]
    [InlineData("user,password\nann,hunter2\n", "lists 1 accounts, but ramp.sessions is 2")]
    [InlineData("user,password\nann,hunter2\nLAB\\ANN,hunter2\n", ":3: the user 'ANN' is listed twice")]
    [InlineData("user,password\nann,hunter2\nbob,\n", "Some accounts have no password")]
    [InlineData("user,password\nann,hunter2,x\n", ":2: the row has more cells")]
    [InlineData("user,password\nann,\"hunter2\n/shell:x\"\n", "line break")]
    public void A_bad_CSV_is_named_without_its_passwords(string csv, string expected)
    {
        var message = Assert
            .Throws<BadInputException>(() => Load(new AccountSettings { Csv = _scratch.Write("a.csv", csv) }))
            .Message;
        Assert.Contains(expected, message);
        Assert.DoesNotContain("hunter2", message);
    }

    [Fact]
    public void A_missing_variable_is_named() =>
        Assert.Contains(
            "VDI_NOT_SET is not set",
            Assert
                .Throws<BadInputException>(() =>
                    Load(
                        new AccountSettings
                        {
                            Pattern = "u{n}",
                            Password = new PasswordSource { Env = "VDI_NOT_SET" },
                        }
                    )
                )
                .Message
        );

    private static IReadOnlyList<Account> Load(AccountSettings accounts) =>
        Accounts.Load(
            new Scenario
            {
                Target = new Target { Connector = ConnectorKind.Freerdp },
                Accounts = accounts,
                Ramp = new Ramp { Sessions = 2 },
            }
        );

    private PasswordSource Shared(string text) => new() { File = _scratch.Write("password", text) };
}
