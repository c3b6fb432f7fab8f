using System.Text.RegularExpressions;
using Harness.Launching;
using Harness.Logging;
using Harness.Monitoring.Csv;
using Harness.Protocol;

namespace Harness.Control.Scenarios;

internal static partial class Accounts
{
    /// <summary>One account for each session of the ramp, so that no password is ever tried twice.</summary>
    public static IReadOnlyList<Account> Load(Scenario scenario)
    {
        var settings = scenario.Accounts;
        var count = scenario.Ramp.Sessions;
        var listed = settings.Csv is { } csv
            ? FromCsv(csv, count)
            :
            [
                .. Enumerable
                    .Range(settings.First, count)
                    .Select(number => (Name: Fill(settings.Pattern ?? "user{n:000}", number), Password: (string?)null)),
            ];
        var shared = new Lazy<string>(() =>
            settings.Password?.Read("accounts.password")
            ?? throw new BadInputException(
                "Some accounts have no password. Give accounts.password, or fill in the CSV's column 'password'."
            )
        );
        return
        [
            .. listed.Select(account => new Account(
                account.Name,
                scenario.Target.NeedsPassword() ? account.Password ?? shared.Value : null
            )),
        ];
    }

    public static bool IsPattern(string pattern) =>
        Number().IsMatch(Account.UserOf(pattern)) && IsName(Number().Replace(pattern, "1"));

    private static bool IsName(string name) =>
        Account.UserOf(name).Length > 0
        && !name.Any(letter => char.IsControl(letter) || letter is '{' or '}' or '\uFFFD');

    private static string Fill(string pattern, int number) =>
        Number().Replace(pattern, match => number.ToString(match.Groups[1].Value));

    private static List<(string Name, string? Password)> FromCsv(string path, int count)
    {
        string[] userNames = ["user", "username", "account", "samaccountname"];
        var table = CsvTable.Read(path, userNames);
        var user = table.Column(userNames)!.Value;
        var domain = table.Column("domain");
        var password = table.Column("password");
        var accounts = new List<(string, string?)>();
        var users = new HashSet<string>(StringComparer.OrdinalIgnoreCase);
        foreach (var row in table.Rows.Take(count))
        {
            var name =
                domain is { } column && row[column].Length > 0 && !row[user].Contains('\\') && !row[user].Contains('@')
                    ? $@"{row[column]}\{row[user]}"
                    : row[user];
            var secret = password is { } own && row[own].Length > 0 ? row.Exactly(own) : null;
            Secrets.Add(secret);
            if (!IsName(name))
            {
                throw table.Problem(
                    row,
                    "the user is empty or holds a character that no account has. If it has accents, save the file as UTF-8."
                );
            }

            if (!users.Add(Account.UserOf(name)))
            {
                throw table.Problem(
                    row,
                    $"the user '{Account.UserOf(name)}' is listed twice, and each session needs its own."
                );
            }

            if (secret is not null && !IsPassword(secret))
            {
                throw table.Problem(
                    row,
                    "the password has a line break or an unreadable character. Save the file as UTF-8."
                );
            }

            accounts.Add((name, secret));
        }
        return accounts.Count == count
            ? accounts
            : throw new BadInputException(
                $"{path}: it lists {accounts.Count} accounts, but ramp.sessions is {count} and each session needs its own."
            );
    }

    public static bool IsPassword(string text) =>
        text.Length > 0 && !text.Any(letter => letter is '\r' or '\n' or '\0' or '\uFFFD');

    [GeneratedRegex(@"\{n(?::(0{1,9}))?\}")]
    private static partial Regex Number();
}
