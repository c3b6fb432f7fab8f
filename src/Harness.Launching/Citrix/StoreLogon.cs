using Harness.Protocol.Messages;

namespace Harness.Launching.Citrix;

/// <summary>Logs one user on to a gateway and to StoreFront. Once the password has been sent and not accepted, it is never sent again.</summary>
internal sealed class StoreLogon(Site site, Account account)
{
    private const int MostForms = 5;

    private bool _isPasswordInDoubt;

    public string? Gateway { get; private set; }

    public string? Method { get; private set; }

    public static bool IsGatewayPage(Reply page) =>
        page.Address.AbsolutePath.StartsWith("/vpn/", StringComparison.OrdinalIgnoreCase)
        || page.Address.AbsolutePath.StartsWith("/logon/", StringComparison.OrdinalIgnoreCase)
        || page.Text.Contains("/cgi/login", StringComparison.Ordinal);

    public async Task ToGatewayAsync(Reply page, CancellationToken cancel)
    {
        if (page.Address.AbsolutePath.StartsWith("/logon/", StringComparison.OrdinalIgnoreCase))
        {
            Gateway = "nFactor";
            var form = await site.CallAsync(
                site.Resolve(page.Address, "/nf/auth/getAuthenticationRequirements.do"),
                [],
                cancel
            );
            if (!form.Text.Contains("AuthenticateResponse", StringComparison.Ordinal))
            {
                form = await site.CallAsync(
                    site.Resolve(page.Address, "/p/u/getAuthenticationRequirements.do"),
                    [],
                    cancel
                );
            }

            await ConverseAsync(page.Address, form, cancel);
            return;
        }
        Gateway = "classic";
        var login = site.Resolve(page.Address, "/cgi/login");
        await SendPasswordAsync(
            login,
            [("login", account.Name.Split('\\')[^1]), ("passwd", account.Password ?? "")],
            cancel,
            "/vpn/index.html"
        );
        if (site.Cookie(login, "NSC_AAAC") is null || site.Cookie(login, "NSC_VPNERR") is not null)
            throw Rejected($"the gateway's error {site.Cookie(login, "NSC_VPNERR") ?? "is not known"}");
        _isPasswordInDoubt = false;
    }

    /// <returns>False when the web session had timed out, so that no password was checked.</returns>
    public async Task<bool> ToStoreAsync(Uri store, string challenge, CancellationToken cancel)
    {
        var offered = StoreReplies
            .Xml(await site.CallAsync(site.Resolve(store, challenge), [], cancel))
            .All("method")
            .Select(method => (Name: method.Attribute("name")?.Value, Url: method.Attribute("url")?.Value))
            .ToList();
        (Method, var url) = offered
            .Where(method => method.Name is "CitrixAGBasic" or "ExplicitForms" or "PostCredentials")
            .OrderBy(method => method.Name, StringComparer.Ordinal)
            .FirstOrDefault();
        if (Method is null)
        {
            throw new LaunchException(
                SessionEnd.Misconfigured,
                $"the store offers only {string.Join(", ", offered.Select(method => method.Name))}. Enable user name and password there, or use the browser connector"
            );
        }

        var address = site.Resolve(store, url);
        return await ConverseAsync(
            store,
            Method == "PostCredentials"
                ? await SendPasswordAsync(
                    address,
                    [("username", account.Name), ("password", account.Password ?? "")],
                    cancel
                )
                : await site.CallAsync(address, [], cancel),
            cancel
        );
    }

    private LaunchException Rejected(string? why) =>
        new(
            SessionEnd.Rejected,
            $"the password or the account was rejected{(why is null ? "" : $" ({why.Replace(account.Password ?? "\0", "***", StringComparison.Ordinal).TrimEnd('.')})")}"
        );

    /// <returns>False when the web session had timed out.</returns>
    private async Task<bool> ConverseAsync(Uri from, Reply reply, CancellationToken cancel)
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
            if (form.LogMessage == "fatalerror" && _isPasswordInDoubt)
            {
                throw new LaunchException(
                    SessionEnd.BrokerRefused,
                    "the store could not process the logon (fatalerror). The event log of the StoreFront server says why"
                );
            }
            if (form.Result == "update-credentials")
                throw Rejected("it has expired");
            if (_isPasswordInDoubt && (form.Result != "more-info" || form.AsksPassword || form.Error is not null))
                throw Rejected(form.Error);
            if (form.Result != "more-info")
                break;
            var address = site.Resolve(from, form.PostBack);
            var fields = form.Fill(account);
            reply = await (
                form.AsksPassword ? SendPasswordAsync(address, fields, cancel) : site.CallAsync(address, fields, cancel)
            );
        }
        throw new LaunchException(
            SessionEnd.Misconfigured,
            $"the logon at {reply.Address.AbsolutePath} did not succeed. Behind a gateway, check its single sign-on to the store"
        );
    }

    private Task<Reply> SendPasswordAsync(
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
