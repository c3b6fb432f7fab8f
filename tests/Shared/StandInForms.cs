namespace Harness.Testing;

/// <summary>Replies in the form language of StoreFront and nFactor, from a site that speaks Czech.</summary>
internal static class StandInForms
{
    public const string Button = "Přihlásit se";

    public static string Status(string result, string? logMessage = null) =>
        $"<AuthenticationStatus xmlns='http://citrix.com/delivery-services/webAPI/2-6/authStatus'><Result>{result}</Result>{(logMessage is null ? "" : $"<LogMessage>{logMessage}</LogMessage>")}</AuthenticationStatus>";

    /// <param name="fields">Each as ID:TYPE.</param>
    public static string Form(string postBack, string fields, string result = "more-info", string? error = null) =>
        $"""
            <AuthenticateResponse xmlns="http://citrix.com/authentication/response/1">
            <Status>success</Status><Result>{result}</Result><StateContext>state+1</StateContext>
            <AuthenticationRequirements><PostBack>{postBack}</PostBack><Requirements>
            {string.Concat(
                fields.Split(' ', StringSplitOptions.RemoveEmptyEntries).Select(field => field.Split(':')).Select(
                    field =>
                        $"<Requirement><Credential><ID>{field[0]}</ID><Type>{field[1]}</Type></Credential><Label><Type>plain</Type></Label></Requirement>"
                )
            )}
            {(
                error is null
                    ? ""
                    : $"<Requirement><Credential><Type>none</Type></Credential><Label><Text>{error}</Text><Type>error</Type></Label></Requirement>"
            )}
            <Requirement><Credential><ID>loginBtn</ID><Type>none</Type></Credential><Input><Button>{Button}</Button></Input></Requirement>
            </Requirements></AuthenticationRequirements></AuthenticateResponse>
            """;
}
