namespace Harness.Launching;

/// <summary>A launcher that is ready to open sessions.</summary>
/// <param name="Client">The client program and its version, in words.</param>
/// <param name="Obstacles">Settings of the launcher that would block an unattended run, each with its remedy.</param>
public sealed record Prepared(string Client, IReadOnlyList<string> Obstacles);

/// <summary>What a broker says of one account.</summary>
/// <param name="Offer">The desktop or application that the account is offered, in words.</param>
public sealed record Enquiry(string Offer, bool HasSession);

/// <summary>Opens and holds sessions, from this machine or from others.</summary>
public interface ILauncher : IAsyncDisposable
{
    /// <summary>Finds the client, starts what it needs and sees that the target is there, without logging on.</summary>
    Task<Prepared> PrepareAsync(CancellationToken cancel);

    /// <summary>Starts to watch the machines that hold the sessions.</summary>
    void StartMonitor();

    /// <summary>Asks the broker about one account, without opening a session.</summary>
    /// <returns>Null where there is no broker to ask.</returns>
    Task<Enquiry?> EnquireAsync(Account account, CancellationToken cancel);

    Client Open(SessionOrder order);
}
