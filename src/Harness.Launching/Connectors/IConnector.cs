namespace Harness.Launching.Connectors;

/// <summary>One way to open a session on a target.</summary>
internal interface IConnector : IAsyncDisposable
{
    /// <summary>For each kind of connector: how it is made, and what finds the mistakes in its target.</summary>
    static (Func<LaunchSetup, IConnector> Create, Func<Target, IEnumerable<(string Key, string Message)>> Check) Kind(
        ConnectorKind kind
    ) =>
        kind switch
        {
            ConnectorKind.Local => (setup => new LocalConnector(setup), _ => []),
            ConnectorKind.Rdp => (setup => new RdpConnector(setup), FreeRdpOptions.Check),
            ConnectorKind.Freerdp => (setup => new FreeRdpConnector(setup), FreeRdpOptions.Check),
            ConnectorKind.Command => (setup => new CommandConnector(setup), CommandConnector.Check),
            ConnectorKind.Citrix => (setup => new CitrixConnector(setup), CitrixConnector.Check),
            ConnectorKind.Mstsc => (setup => new MstscConnector(setup), MstscConnector.Check),
            ConnectorKind.Browser => (setup => new BrowserConnector(setup), BrowserConnector.Check),
            _ => throw new ArgumentOutOfRangeException(nameof(kind)),
        };

    /// <summary>Finds the client, starts what it needs and sees that the target is there, without logging on.</summary>
    /// <returns>The client, in words.</returns>
    Task<string> PrepareAsync(CancellationToken cancel);

    /// <summary>Settings of this machine that would block an unattended run, each with its remedy.</summary>
    IEnumerable<string> Obstacles() => [];

    /// <summary>Asks the broker about one account, without opening a session.</summary>
    /// <returns>
    /// What it offers, in words, and whether the account has a session already. Null where there is no broker to ask.
    /// </returns>
    Task<Enquiry?> EnquireAsync(Account account, CancellationToken cancel) => Task.FromResult<Enquiry?>(null);

    Client Open(SessionOrder order);
}
