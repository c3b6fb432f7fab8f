using System.Xml.Linq;
using Harness.Protocol.Messages;

namespace Harness.Launching.Citrix;

/// <summary>A form in the language that StoreFront and nFactor share. Its Status says only that the request was processed.</summary>
internal sealed class LogonForm(XElement reply)
{
    private readonly List<(string Id, string? Type, XElement Whole)> _fields =
    [
        .. from requirement in reply.All("Requirement")
        let credential = requirement.All("Credential").FirstOrDefault()
        where credential.Text("ID") is [_, ..]
        select (credential.Text("ID")!, credential.Text("Type"), requirement),
    ];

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

    public List<(string Name, string Value)> Fill(Account account)
    {
        if (
            _fields.Count(field => field.Type == "password") > 1
            || _fields.Exists(field => field.Type is "passcode" or "newpassword" or "textcredential")
        )
        {
            throw new LaunchException(
                SessionEnd.Misconfigured,
                "the logon form asks for a second factor. Exempt the test accounts, or use the browser connector"
            );
        }

        var hasDomain = account.Domain.Length > 0 && _fields.Exists(field => field.Type == "domain");
        return
        [
            .. _fields
                .Where(field => field.Whole.Text("Button") is null)
                .Select(field =>
                    (
                        field.Id,
                        field.Type switch
                        {
                            // That is a gateway's field, which as a rule takes no domain.
                            "username" when field.Id == "login" && !hasDomain => account.Name.Split('\\')[^1],
                            "username" => hasDomain ? account.User : account.Name,
                            "password" => account.Password ?? "",
                            "domain" when hasDomain => account.Domain,
                            "savecredentials" => "false",
                            _ => field.Whole.Text("InitialValue") ?? field.Whole.Text("InitialSelection") ?? "",
                        }
                    )
                ),
            // A site takes only its own, translated, text of the button.
            .. _fields
                .Where(field => field.Whole.Text("Button") is not null)
                .Take(1)
                .Select(field => (field.Id, field.Whole.Text("Button")!)),
            State,
        ];
    }
}
