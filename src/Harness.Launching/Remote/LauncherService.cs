using System.Security.Cryptography;
using System.Text.Json;
using Harness.Logging;
using Harness.Protocol;
using NATS.Client.Services;

namespace Harness.Launching.Remote;

/// <summary>What a remote launcher offers to controllers.</summary>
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
    private const int KeyBits = 3072;

    private static readonly TimeSpan StopLimit = TimeSpan.FromSeconds(10);
    private static readonly TimeSpan CheckLeaseEvery = TimeSpan.FromSeconds(1);

    private readonly List<Task> _replies = [];
    private readonly RSA _key = RSA.Create(KeyBits);
    private readonly TargetAllowList _allowList = new(offer.Allowed);
    private readonly SemaphoreSlim _changing = new(1);
    private LauncherLease? _lease;

    public async Task RunAsync(NatsAccess access, CancellationToken stop)
    {
        var info = new LauncherInfo(
            Id: $"{Guid.NewGuid():N}",
            Name: offer.Name,
            Group: offer.Group,
            Capacity: $"{offer.Capacity}",
            Connectors: _allowList.Connectors,
            Version: Product.Version,
            Key: Convert.ToBase64String(_key.ExportSubjectPublicKeyInfo())
        );
        await using var nats = await access.ConnectAsync($"launcher {offer.Name}");
        await using var service = await new NatsSvcContext(nats).AddServiceAsync(
            new NatsSvcConfig(LauncherInfo.Service, Product.Version) { Metadata = info.Metadata() },
            CancellationToken.None
        );

        ValueTask Serve<TRequest, TAnswer>(string name, Func<TRequest, Task<TAnswer>> answer) =>
            service.AddEndpointAsync<byte[]>(
                request =>
                {
                    Keep(ReplyAsync(name, request, answer));
                    return default;
                },
                name,
                info.Subject(name),
                cancellationToken: CancellationToken.None
            );

        await Serve<Booking, Prepared>("book", booking => BookAsync(booking, stop));
        await Serve<EnquiryRequest, Enquiry?>("enquire", enquiry =>
            LeaseOf(enquiry.Run).EnquireAsync(enquiry.Account, stop)
        );
        await Serve<Orders, OrdersReply>("orders", orders => Task.FromResult(LeaseOf(orders.Run).Follow(orders)));
        await Serve<ScreenRequest, ScreenPart>("screen", request => LeaseOf(request.Run).CaptureAsync(request));
        await Serve<string, bool>("release", run => EndAsync(lease => lease.Run == run, "is over"));
        Say($"{offer.Name} is ready for {offer.Capacity} sessions, by {_allowList.Connectors}.");

        while (!stop.IsCancellationRequested)
        {
            await Task.Delay(CheckLeaseEvery, stop).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            await EndAsync(lease => lease.HasLapsed, "has lost its controller, so its clients are closed");
        }

        await CleanupStep.TryAsync(
            "Leaving the service",
            () => service.StopAsync(CancellationToken.None).AsTask(),
            StopLimit
        );
        await EndAsync(_ => true, "loses this launcher");
        await CleanupStep.TryAsync("Sending the last replies", AllRepliesAsync, StopLimit);
    }

    public void Dispose()
    {
        _key.Dispose();
        _changing.Dispose();
    }

    private static async Task ReplyAsync<TRequest, TAnswer>(
        string name,
        NatsSvcMsg<byte[]> request,
        Func<TRequest, Task<TAnswer>> answer
    )
    {
        var reply = await AnswerAsync(name, () => answer(JsonSerializer.Deserialize<TRequest>(request.Data)!));
        await CleanupStep.TryAsync(
            $"Replying to '{name}'",
            () => request.ReplyAsync(JsonSerializer.SerializeToUtf8Bytes(reply)).AsTask(),
            StopLimit
        );
    }

    /// <summary>Whatever one request does wrong, the sessions that are open must stay so.</summary>
    private static async Task<Answer<T>> AnswerAsync<T>(string name, Func<Task<T>> answer)
    {
        try
        {
            return new(await answer());
        }
        catch (RunFailedException error)
        {
            Logs.Launchers.Warn($"The request '{name}' is refused: {error.Message}");
            return new(default, Secrets.Hide(error.Message), error.MayPass, error.EndangersAccounts);
        }
        catch (Exception error)
        {
            Logs.Launchers.Fault(error, $"The request '{name}' failed.");
            return new(default, Secrets.Hide(error.Message));
        }
    }

    /// <summary>A slow request must not hold up the next, so replies are awaited only at the end.</summary>
    private void Keep(Task reply)
    {
        lock (_replies)
        {
            _replies.RemoveAll(earlier => earlier.IsCompleted);
            _replies.Add(reply);
        }
    }

    private Task AllRepliesAsync()
    {
        lock (_replies)
            return Task.WhenAll(_replies);
    }

    private void Say(string text)
    {
        Logs.Launchers.Info(text);
        say(text);
    }

    private LauncherLease LeaseOf(string run) =>
        _lease is { } lease && lease.Run == run
            ? lease
            : throw new RunFailedException(
                "It no longer serves this run, because its lease has lapsed or it was released."
            );

    private async Task<Prepared> BookAsync(Booking booking, CancellationToken stop)
    {
        var mistake = TargetRules.Check(booking.Target).Select(problem => problem.Message).FirstOrDefault();
        if (mistake is not null)
            throw new RunFailedException(mistake);
        if (!_allowList.Allows(booking.Target))
        {
            throw new RunFailedException(
                "Its operator has not allowed this target's client and options. "
                    + $"Start it with --allow and this scenario. It offers {_allowList.Connectors}."
            );
        }

        await _changing.WaitAsync(stop);
        try
        {
            if (_lease is null)
            {
                var address = booking.Target.Address ?? "its target";
                Say($"A run on {address} has taken this launcher.");
                _lease = new LauncherLease(booking, offer, create, Unseal, TimeProvider.System);
            }

            if (_lease.Run != booking.Run)
            {
                const string Taken =
                    "Another run is using it. It becomes free a minute after that run's controller has gone. "
                    + "To run two tests at once, give each its own launchers.group.";
                throw new RunFailedException(Taken) { MayPass = true };
            }

            return await _lease.PrepareAsync(stop);
        }
        finally
        {
            _changing.Release();
        }
    }

    private string Unseal(byte[] secret) => LauncherInfo.Unseal(_key, secret);

    /// <summary>Ends this launcher's part in the run that has it, if that is due.</summary>
    /// <param name="why">Goes on from "The run".</param>
    private async Task<bool> EndAsync(Func<LauncherLease, bool> isDue, string why)
    {
        await _changing.WaitAsync();
        try
        {
            if (_lease is not { } lease || !isDue(lease))
                return false;
            _lease = null;
            await using (lease)
                Say($"The run {why}.");
            return true;
        }
        finally
        {
            _changing.Release();
        }
    }
}
