using Harness.Protocol.Messages;

namespace Harness.Launching.Citrix;

/// <summary>
/// Logs one user on to a gateway and to StoreFront. Once the password has been sent and not accepted, it is never sent
/// again.
/// </summary>
internal sealed class StoreLogon(Site site, Account account)
{
    private const int MostForms = 5;

    /// <summary>The password has been sent, and nothing has said yet that it is right.</summary>
    private bool _isPasswordInDoubt;

    /// <summary>The kind of gateway that was passed: nFactor or classic. Null without one.</summary>
    public string? Gateway { get; private set; }

    /// <summary>StoreFront's name for the way of logging on that was used.</summary>
    public string? Method { get; private set; }

    public static bool IsGatewayPage(SiteReply page) =>
        page.Address.AbsolutePath.StartsWith("/vpn/", StringComparison.OrdinalIgnoreCase)
        || page.Address.AbsolutePath.StartsWith("/logon/", StringComparison.OrdinalIgnoreCase)
        || page.Text.Contains("/cgi/login", StringComparison.Ordinal);

    public Task ToGatewayAsync(SiteReply page, CancellationToken cancel)
    {
        var isNFactor = page.Address.AbsolutePath.StartsWith("/logon/", StringComparison.OrdinalIgnoreCase);
        return isNFactor ? ToNFactorGatewayAsync(page, cancel) : ToClassicGatewayAsync(page, cancel);
    }

    /// <returns>False when the web session had timed out, so that no password was checked.</returns>
    public async Task<bool> ToStoreAsync(Uri store, string challenge, CancellationToken cancel)
    {
        var methodsReply = await site.CallAsync(site.Resolve(store, challenge), [], cancel);
        var offered = StoreReplies
            .Xml(methodsReply)
            .All("method")
            .Select(method => (Name: method.Attribute("name")?.Value, Url: method.Attribute("url")?.Value))
            .ToList();

        // By the alphabet, the gateway's single sign-on comes first, which needs no password.
        var chosen = offered
            .Where(method => method.Name is "CitrixAGBasic" or "ExplicitForms" or "PostCredentials")
            .OrderBy(method => method.Name, StringComparer.Ordinal)
            .FirstOrDefault();
        Method = chosen.Name;
        if (Method is null)
        {
            var names = string.Join(", ", offered.Select(method => method.Name));
            throw new LaunchException(
                SessionEnd.Misconfigured,
                $"the store offers only {names}. Enable user name and password there, or use the browser connector"
            );
        }

        var address = site.Resolve(store, chosen.Url);
        List<(string, string)> credentials = [("username", account.Name), ("password", account.Password ?? "")];
        var reply =
            Method == "PostCredentials"
                ? await SendPasswordAsync(address, credentials, cancel)
                : await site.CallAsync(address, [], cancel);
        return await ConverseAsync(store, reply, cancel);
    }

    private async Task ToNFactorGatewayAsync(SiteReply page, CancellationToken cancel)
    {
        Task<SiteReply> AskForFormAsync(string path) => site.CallAsync(site.Resolve(page.Address, path), [], cancel);

        Gateway = "nFactor";
        var form = await AskForFormAsync("/nf/auth/getAuthenticationRequirements.do");
        if (!form.Text.Contains("AuthenticateResponse", StringComparison.Ordinal))
            form = await AskForFormAsync("/p/u/getAuthenticationRequirements.do");

        await ConverseAsync(page.Address, form, cancel);
    }

    private async Task ToClassicGatewayAsync(SiteReply page, CancellationToken cancel)
    {
        Gateway = "classic";
        var login = site.Resolve(page.Address, "/cgi/login");
        List<(string, string)> credentials =
        [
            ("login", account.NameWithoutDomainPrefix),
            ("passwd", account.Password ?? ""),
        ];
        await SendPasswordAsync(login, credentials, cancel, referer: "/vpn/index.html");

        // This kind of gateway gives its answer in cookies.
        var hasSession = site.Cookie(login, "NSC_AAAC") is not null;
        var error = site.Cookie(login, "NSC_VPNERR");
        if (!hasSession || error is not null)
        {
            error ??= "is not known";
            throw Rejected($"the gateway's error {error}");
        }

        _isPasswordInDoubt = false;
    }

    private LaunchException Rejected(string? why)
    {
        const string Message = "the password or the account was rejected";
        if (why is null)
            return new LaunchException(SessionEnd.Rejected, Message);

        var reason = account.HidePassword(why).TrimEnd('.');
        return new LaunchException(SessionEnd.Rejected, $"{Message} ({reason})");
    }

    /// <summary>Fills in one form after another, until the logon has succeeded.</summary>
    /// <returns>False when the web session had timed out.</returns>
    private async Task<bool> ConverseAsync(Uri from, SiteReply reply, CancellationToken cancel)
    {
        for (var forms = 0; forms < MostForms; forms++)
        {
            var form = new LogonForm(StoreReplies.Xml(reply));
            var offersClients = form.PostBack == "/p/u/setClient.do";
            if (form.Result == "success" || offersClients)
            {
                _isPasswordInDoubt = false;
                if (offersClients)
                {
                    await site.CallAsync(
                        site.Resolve(from, form.PostBack),
                        [("nsg-setclient", "wica"), form.State],
                        cancel
                    );
                }

                return true;
            }

            if (form.LogMessage == "sessiontimeout")
            {
                _isPasswordInDoubt = false;
                return false;
            }

            ThrowIfRefused(form);
            if (form.Result != "more-info")
                break;

            var address = site.Resolve(from, form.PostBack);
            var fields = form.Fill(account);
            reply = form.AsksPassword
                ? await SendPasswordAsync(address, fields, cancel)
                : await site.CallAsync(address, fields, cancel);
        }

        throw new LaunchException(
            SessionEnd.Misconfigured,
            $"the logon at {reply.Address.AbsolutePath} did not succeed. "
                + "Behind a gateway, check its single sign-on to the store"
        );
    }

    private void ThrowIfRefused(LogonForm form)
    {
        if (form.LogMessage == "fatalerror" && _isPasswordInDoubt)
        {
            throw new LaunchException(
                SessionEnd.BrokerRefused,
                "the store could not process the logon (fatalerror). The event log of the StoreFront server says why"
            );
        }

        if (form.Result == "update-credentials")
            throw Rejected("it has expired");

        var asksForSomethingElse = form.Result == "more-info" && !form.AsksPassword && form.Error is null;
        if (_isPasswordInDoubt && !asksForSomethingElse)
            throw Rejected(form.Error);
    }

    private Task<SiteReply> SendPasswordAsync(
        Uri address,
        List<(string, string)> fields,
        CancellationToken cancel,
        string? referer = null
    )
    {
        if (_isPasswordInDoubt)
            throw Rejected("an earlier attempt was not confirmed");
        _isPasswordInDoubt = true;
        return site.CallAsync(address, fields, cancel, referer);
    }
}
