using System.Xml.Linq;
using Harness.Protocol.Messages;

namespace Harness.Launching.Citrix;

/// <summary>
/// A form in the language that StoreFront and nFactor share. Its Status says only that the request was processed.
/// </summary>
internal sealed class LogonForm(XElement reply)
{
    private readonly List<Field> _fields = [.. ReadFields(reply)];

    public string? Result => reply.Text("Result");

    public string? PostBack => reply.Text("PostBack");

    public (string Name, string Value) State => ("StateContext", reply.Text("StateContext") ?? "");

    public bool AsksPassword => _fields.Exists(field => field.Type == "password");

    /// <summary>Why StoreFront ended a logon without another form: loginfailed, sessiontimeout or fatalerror.</summary>
    public string? LogMessage => reply.Text("LogMessage");

    public string? Error =>
        reply
            .All("Label")
            .Where(label => label.Text("Type") is "error" or "nsg-l20n-error")
            .Select(label => label.Text("Text"))
            .FirstOrDefault()
        ?? LogMessage;

    /// <returns>What to post back.</returns>
    public List<(string Name, string Value)> Fill(Account account)
    {
        var asksSecondFactor =
            _fields.Count(field => field.Type == "password") > 1
            || _fields.Exists(field => field.Type is "passcode" or "newpassword" or "textcredential");
        if (asksSecondFactor)
        {
            throw new LaunchException(
                SessionEnd.Misconfigured,
                "the logon form asks for a second factor. Exempt the test accounts, or use the browser connector"
            );
        }

        List<(string Name, string Value)> answers = [];
        foreach (var field in _fields.Where(field => field.ButtonText is null))
            answers.Add((field.Id, AnswerTo(field, account)));

        // A site takes only its own, translated, text of the button.
        if (_fields.Find(field => field.ButtonText is not null) is { } button)
            answers.Add((button.Id, button.ButtonText!));

        answers.Add(State);
        return answers;
    }

    private static IEnumerable<Field> ReadFields(XElement form)
    {
        foreach (var requirement in form.All("Requirement"))
        {
            var credential = requirement.All("Credential").FirstOrDefault();
            var id = credential.Text("ID");
            if (string.IsNullOrEmpty(id))
                continue;

            var initialValue = requirement.Text("InitialValue") ?? requirement.Text("InitialSelection") ?? "";
            yield return new Field(id, credential.Text("Type"), requirement.Text("Button"), initialValue);
        }
    }

    private string AnswerTo(Field field, Account account)
    {
        var hasDomainField = account.Domain.Length > 0 && _fields.Exists(other => other.Type == "domain");
        return field.Type switch
        {
            "username" when hasDomainField => account.User,
            // That is a gateway's field, which as a rule takes no domain.
            "username" when field.Id == "login" => account.NameWithoutDomainPrefix,
            "username" => account.Name,
            "password" => account.Password ?? "",
            "domain" when hasDomainField => account.Domain,
            "savecredentials" => "false",
            _ => field.InitialValue,
        };
    }

    /// <param name="ButtonText">Null for a field that is no button.</param>
    private sealed record Field(string Id, string? Type, string? ButtonText, string InitialValue);
}
