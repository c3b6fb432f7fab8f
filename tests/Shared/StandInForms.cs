namespace Harness.Testing;

/// <summary>Replies in the form language of StoreFront and nFactor, from a site that speaks Czech.</summary>
internal static class StandInForms
{
    public const string Button = "Přihlásit se";

    public static string Status(string result, string? logMessage = null)
    {
        var log = logMessage is null ? "" : $"<LogMessage>{logMessage}</LogMessage>";
        return "<AuthenticationStatus xmlns='http://citrix.com/delivery-services/webAPI/2-6/authStatus'>"
            + $"<Result>{result}</Result>{log}</AuthenticationStatus>";
    }

    /// <param name="fields">Each as ID:TYPE.</param>
    public static string Form(string postBack, string fields, string result = "more-info", string? error = null)
    {
        var inputs = string.Concat(fields.Split(' ', StringSplitOptions.RemoveEmptyEntries).Select(Input));
        var errorLabel = error is null
            ? ""
            : Requirement("<Type>none</Type>", $"<Label><Text>{error}</Text><Type>error</Type></Label>");
        var button = Requirement("<ID>loginBtn</ID><Type>none</Type>", $"<Input><Button>{Button}</Button></Input>");
        return $"""
            <AuthenticateResponse xmlns="http://citrix.com/authentication/response/1">
            <Status>success</Status><Result>{result}</Result><StateContext>state+1</StateContext>
            <AuthenticationRequirements><PostBack>{postBack}</PostBack><Requirements>
            {inputs}
            {errorLabel}
            {button}
            </Requirements></AuthenticationRequirements></AuthenticateResponse>
            """;
    }

    private static string Input(string field)
    {
        var parts = field.Split(':');
        return Requirement($"<ID>{parts[0]}</ID><Type>{parts[1]}</Type>", "<Label><Type>plain</Type></Label>");
    }

    private static string Requirement(string credential, string shown) =>
        $"<Requirement><Credential>{credential}</Credential>{shown}</Requirement>";
}
