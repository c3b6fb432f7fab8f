using System.Text.RegularExpressions;
using Harness.Launching;
using Harness.Logging;
using Harness.Monitoring.Csv;
using Harness.Protocol;

namespace Harness.Control.Scenarios;

internal static partial class Accounts
{
    private const string DefaultPattern = "user{n:000}";

    /// <summary>One account for each session of the ramp, so that no password is ever tried twice.</summary>
    public static IReadOnlyList<Account> Load(Scenario scenario)
    {
        var settings = scenario.Accounts;
        var count = scenario.Ramp.Sessions;
        var listed = settings.Csv is { } csv ? FromCsv(csv, count) : FromPattern(settings, count);
        if (!scenario.Target.NeedsPassword())
            return listed.ConvertAll(account => new Account(account.Name, null));

        // It is read only if some account has no password of its own.
        var sharedPassword = new Lazy<string>(() => ReadSharedPassword(settings));
        return listed.ConvertAll(account => new Account(account.Name, account.Password ?? sharedPassword.Value));
    }

    public static bool IsPattern(string pattern) =>
        NumberPlaceholder().IsMatch(Account.UserOf(pattern)) && IsName(NumberPlaceholder().Replace(pattern, "1"));

    private static bool IsName(string name) =>
        Account.UserOf(name).Length > 0
        && !name.Any(letter => char.IsControl(letter) || letter is '{' or '}' or '\uFFFD');

    private static string Fill(string pattern, int number) =>
        NumberPlaceholder().Replace(pattern, match => number.ToString(match.Groups[1].Value));

    private static string ReadSharedPassword(AccountSettings settings) =>
        settings.Password?.Read("accounts.password")
        ?? throw new BadInputException(
            "Some accounts have no password. Give accounts.password, or fill in the CSV's column 'password'."
        );

    private static List<(string Name, string? Password)> FromPattern(AccountSettings settings, int count)
    {
        var pattern = settings.Pattern ?? DefaultPattern;
        var numbers = Enumerable.Range(settings.First, count);
        return [.. numbers.Select(number => (Fill(pattern, number), (string?)null))];
    }

    private static List<(string Name, string? Password)> FromCsv(string path, int count)
    {
        string[] userHeadings = ["user", "username", "account", "samaccountname"];
        var table = CsvTable.Read(path, userHeadings);
        var userColumn = table.Column(userHeadings)!.Value;
        var domainColumn = table.Column("domain");
        var passwordColumn = table.Column("password");

        var accounts = new List<(string, string?)>();
        var users = new HashSet<string>(StringComparer.OrdinalIgnoreCase);
        foreach (var row in table.Rows.Take(count))
        {
            var domain = domainColumn is null ? "" : row[domainColumn.Value];
            var name = WithDomain(row[userColumn], domain);
            var password = passwordColumn is { } column && row[column].Length > 0 ? row.Exactly(column) : null;
            Secrets.Add(password);

            if (ProblemWith(name, password, users) is { } problem)
                throw table.Problem(row, problem);
            users.Add(Account.UserOf(name));
            accounts.Add((name, password));
        }

        if (accounts.Count != count)
        {
            throw new BadInputException(
                $"{path}: it lists {accounts.Count} accounts, "
                    + $"but ramp.sessions is {count} and each session needs its own."
            );
        }
        return accounts;
    }

    private static string WithDomain(string user, string domain)
    {
        var hasOwnDomain = user.Contains('\\') || user.Contains('@');
        return domain.Length == 0 || hasOwnDomain ? user : $@"{domain}\{user}";
    }

    private static string? ProblemWith(string name, string? password, HashSet<string> earlierUsers)
    {
        if (!IsName(name))
        {
            return "the user is empty or holds a character that no account has. "
                + "If it has accents, save the file as UTF-8.";
        }

        var user = Account.UserOf(name);
        if (earlierUsers.Contains(user))
            return $"the user '{user}' is listed twice, and each session needs its own.";
        if (password is not null && !IsPassword(password))
            return "the password has a line break or an unreadable character. Save the file as UTF-8.";
        return null;
    }

    public static bool IsPassword(string text) =>
        text.Length > 0 && !text.Any(letter => letter is '\r' or '\n' or '\0' or '\uFFFD');

    [GeneratedRegex(@"\{n(?::(0{1,9}))?\}")]
    private static partial Regex NumberPlaceholder();
}
