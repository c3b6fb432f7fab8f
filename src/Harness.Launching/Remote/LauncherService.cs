using System.Security.Cryptography;
using System.Text.Json;
using Harness.Protocol;
using NATS.Client.Services;

namespace Harness.Launching.Remote;

/// <param name="Allowed">Targets whose client commands may be run.</param>
public sealed record LauncherOffer(
    string Name,
    string Group,
    int Capacity,
    IReadOnlyList<Target> Allowed,
    IReadOnlyList<string> SecretVariables
);

/// <summary>A remote launcher: it answers the requests of one controller at a time.</summary>
public sealed class LauncherService(LauncherOffer offer, Func<LaunchSetup, ILauncher> create, Action<string> say)
    : IDisposable
{
    private readonly RSA _key = RSA.Create(3072);
    private readonly Permits _permits = new(offer.Allowed);
    private readonly SemaphoreSlim _changing = new(1);
    private Engagement? _engagement;

    public async Task RunAsync(NatsAccess access, CancellationToken stop)
    {
        var presence = new Presence(
            $"{Guid.NewGuid():N}",
            offer.Name,
            offer.Group,
            $"{offer.Capacity}",
            _permits.Connectors,
            Product.Version,
            Convert.ToBase64String(_key.ExportSubjectPublicKeyInfo())
        );
        await using var nats = await access.ConnectAsync($"launcher {offer.Name}");
        await using var service = await new NatsSvcContext(nats).AddServiceAsync(
            new NatsSvcConfig(Presence.Service, Product.Version) { Metadata = presence.Metadata() },
            CancellationToken.None
        );
        ValueTask Serve<TRequest, TAnswer>(string name, Func<TRequest, Task<TAnswer>> answer) =>
            service.AddEndpointAsync<byte[]>(
                request =>
                {
                    _ = ReplyAsync(request, answer);
                    return default;
                },
                name,
                presence.Subject(name),
                cancellationToken: CancellationToken.None
            );

        await Serve<Booking, Prepared>("book", booking => BookAsync(booking, stop));
        await Serve<Question, Enquiry?>("enquire", question => Of(question.Run).EnquireAsync(question.Account, stop));
        await Serve<Orders, News>("orders", orders => Task.FromResult(Of(orders.Run).Follow(orders)));
        await Serve<string, bool>("release", run => EndAsync(engagement => engagement.Run == run, "is over"));
        say($"{offer.Name} is ready for {offer.Capacity} sessions, by {_permits.Connectors}.");
        while (!stop.IsCancellationRequested)
        {
            await Task.Delay(1000, stop).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            await EndAsync(engagement => engagement.HasLapsed, "has lost its controller, so its clients are closed");
        }
        await service.StopAsync(CancellationToken.None);
        await EndAsync(_ => true, "loses this launcher");
    }

    public void Dispose()
    {
        _key.Dispose();
        _changing.Dispose();
    }

    private static async Task ReplyAsync<TRequest, TAnswer>(
        NatsSvcMsg<byte[]> request,
        Func<TRequest, Task<TAnswer>> answer
    )
    {
        Answer<TAnswer> reply;
        try
        {
            reply = new(await answer(JsonSerializer.Deserialize<TRequest>(request.Data)!));
        }
        catch (Exception error)
        {
            // Whatever one request does wrong, the sessions that are open must stay so.
            reply = new(
                default,
                error.Message,
                error is RunFailedException { MayPass: true },
                error is RunFailedException { EndangersAccounts: true }
            );
        }
        await request.ReplyAsync(JsonSerializer.SerializeToUtf8Bytes(reply));
    }

    private Engagement Of(string run) =>
        _engagement is { } engagement && engagement.Run == run
            ? engagement
            : throw new RunFailedException("It has given this run up.");

    private async Task<Prepared> BookAsync(Booking booking, CancellationToken stop)
    {
        if (TargetRules.Check(booking.Target).Select(problem => problem.Message).FirstOrDefault() is { } mistake)
            throw new RunFailedException(mistake);
        if (!_permits.Allow(booking.Target))
        {
            throw new RunFailedException(
                $"Its operator has not allowed this target's client and options. Start it with --allow and this scenario. It offers {_permits.Connectors}."
            );
        }

        await _changing.WaitAsync(stop);
        try
        {
            if (_engagement is null)
                say($"A run on {booking.Target.Address ?? "its target"} has taken this launcher.");
            _engagement ??= new Engagement(booking, offer, create, secret => Presence.Unseal(_key, secret));
            return _engagement.Run == booking.Run
                ? await _engagement.PrepareAsync(stop)
                : throw new RunFailedException(
                    "Another run has it. It is free a minute after that controller has gone; launchers.group keeps two tests apart."
                )
                {
                    MayPass = true,
                };
        }
        finally
        {
            _changing.Release();
        }
    }

    private async Task<bool> EndAsync(Func<Engagement, bool> isDue, string why)
    {
        await _changing.WaitAsync();
        try
        {
            if (_engagement is not { } engagement || !isDue(engagement))
                return false;
            _engagement = null;
            say($"The run {why}.");
            await engagement.DisposeAsync();
            return true;
        }
        finally
        {
            _changing.Release();
        }
    }
}
