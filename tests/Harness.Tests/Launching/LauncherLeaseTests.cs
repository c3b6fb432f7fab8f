using System.Text;
using System.Text.Json;
using Harness.Launching;
using Harness.Launching.Remote;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Microsoft.Extensions.Time.Testing;

namespace Harness.Tests.Launching;

public sealed class LauncherLeaseTests : IAsyncDisposable
{
    private const string Password = "lease-pa55word";

    private static readonly TimeSpan Limit = TimeSpan.FromSeconds(10);

    private readonly FakeTimeProvider _time = new();
    private readonly LauncherLease _lease;
    private readonly FakeLauncher _launcher = new();
    private string _scratch = "";

    public LauncherLeaseTests() =>
        _lease = new(
            new("run", new Target(), Limit, TimeSpan.FromMinutes(1)),
            new("launcher", "", 100, [], []),
            setup =>
            {
                _scratch = setup.Scratch;
                return _launcher;
            },
            Encoding.UTF8.GetString,
            _time
        );

    private static Orders Nothing => new("run", 0, [], [], null, false);

    public ValueTask DisposeAsync()
    {
        _launcher.Stops = () => Task.CompletedTask;
        return _lease.DisposeAsync();
    }

    [Fact]
    public async Task A_client_that_cannot_be_opened_ends_its_own_session_only_and_shows_no_password()
    {
        _launcher.Opens = order =>
            order.Number == 1 ? throw new InvalidOperationException($"bad {Password}") : Running();

        Open(1, 2);

        var exit = (await NoticeAsync(1, NoticeKind.Exited)).Exit!;
        Assert.Equal(SessionEnd.LauncherFailed, exit.Meaning);
        Assert.EndsWith("bad ***", exit.Detail);
        await NoticeAsync(2, NoticeKind.Started);
    }

    [Fact]
    public async Task A_client_that_faults_later_is_reported_as_the_launcher_s_loss()
    {
        var exited = new TaskCompletionSource<ClientExit>();
        _launcher.Opens = _ =>
            new(exited.Task, Closes) { Connected = Task.FromException(new IOException("no socket")) };
        Open(1);

        exited.SetException(new IOException("pipe broke"));

        var exit = (await NoticeAsync(1, NoticeKind.Exited)).Exit!;
        Assert.Equal(SessionEnd.Disconnected, exit.Meaning);
        Assert.EndsWith("pipe broke", exit.Detail);
        Assert.DoesNotContain(_lease.Follow(Nothing).Notices, notice => notice.Kind == NoticeKind.Connected);
    }

    [Theory]
    [InlineData(false, "access denied")]
    [InlineData(true, "it took more than 25 s")]
    public async Task A_client_that_fails_or_hangs_in_closing_is_still_reported_closed(bool hangs, string problem)
    {
        _launcher.Opens = _ =>
            new(Never<ClientExit>(), _ => hangs ? Never<string?>() : throw new IOException("access denied"));
        Open(1);

        _lease.Follow(Nothing with { Close = [new(1, Limit)] });

        Assert.Contains(problem, (await NoticeAsync(1, NoticeKind.Closed)).Problem);
    }

    [Fact]
    public async Task A_client_that_is_never_ready_fails_the_booking()
    {
        var prepared = _lease.PrepareAsync(default);

        _time.Advance(LauncherLease.PrepareLimit);

        Assert.Contains("not ready", (await Assert.ThrowsAsync<RunFailedException>(() => prepared)).Message);
    }

    [Fact]
    public async Task A_monitor_or_an_excuse_that_fails_costs_no_order()
    {
        _launcher.StartsMonitor = () => throw new IOException("no agent");
        _launcher.Opens = _ => new(Never<ClientExit>(), Closes) { Excuse = () => throw new IOException("no folder") };

        var reply = _lease.Follow(Nothing with { Monitor = true, Open = [OpenOrder(1)] });

        Assert.Equal([NoticeKind.Opened, NoticeKind.Started], reply.Notices.Select(notice => notice.Kind));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public async Task Its_end_tries_every_step_and_leaves_no_key(bool hangs)
    {
        var steps = 0;
        Task<string?> Fail()
        {
            Interlocked.Increment(ref steps);
            return hangs ? Never<string?>() : throw new IOException("busy");
        }

        _launcher.Opens = _ => new(Never<ClientExit>(), _ => Fail());
        _launcher.Stops = Fail;
        _lease.Follow(Nothing with { Settings = new("https://127.0.0.1:1", "pin", "lease-key"u8.ToArray()) });
        Open(1, 2);
        Assert.Single(Directory.GetFiles(_scratch));

        var ended = _lease.DisposeAsync().AsTask();

        await UntilAsync(() => ended.IsCompleted && steps == 3);
        await ended;
        Assert.False(Directory.Exists(_scratch));
    }

    [Fact]
    public async Task Last_words_go_to_the_controller_in_replies_that_NATS_takes_unless_the_session_logged_off()
    {
        var words = new string('<', 9000);
        _launcher.Opens = _ => new(Never<ClientExit>(), Closes) { LastWords = () => words };
        int[] ids = [.. Enumerable.Range(1, 100)];
        Open(ids);
        _lease.Follow(Nothing with { Close = [.. ids.Select(id => new CloseOrder(id, Limit, HasLoggedOff: id == 7))] });

        List<Notice> heard = [];
        await UntilAsync(() =>
        {
            var reply = _lease.Follow(Nothing with { Heard = heard.Count });
            Assert.InRange(JsonSerializer.SerializeToUtf8Bytes(reply).Length, 0, 1_000_000);
            heard.AddRange(reply.Notices);
            return heard.Count(notice => notice.Kind == NoticeKind.Closed) == ids.Length;
        });

        Assert.Equal(ids.Except([7]), heard.Where(each => each.LastWords == words).Select(each => each.Id).Order());
    }

    [Fact]
    public async Task A_large_picture_comes_in_parts_of_one_capture()
    {
        var png = new byte[(2 * ScreenPart.MostBytes) + 5];
        new Random(1).NextBytes(png);
        var pictures = new Queue<byte[]?>([png]);
        _launcher.Opens = _ => new(Never<ClientExit>(), Closes) { Screen = () => Task.FromResult(pictures.Dequeue()) };
        Open(1);

        List<byte> received = [];
        for (var part = 0; part < 3; part++)
            received.AddRange((await _lease.CaptureAsync(new("run", 1, received.Count))).Bytes);

        Assert.Equal(png, received);
        // The queue is empty now, so this capture throws.
        Assert.Equal(0, (await _lease.CaptureAsync(new("run", 1, 0))).Total);
    }

    private static Task<T> Never<T>() => new TaskCompletionSource<T>().Task;

    private static Task<string?> Closes(TimeSpan limit) => Task.FromResult<string?>(null);

    private static Client Running() => new(Never<ClientExit>(), Closes);

    private static OpenOrder OpenOrder(int id) =>
        new(id, id, new($"user{id}", Encoding.UTF8.GetBytes(Password)), double.MaxValue);

    private void Open(params int[] ids) => _lease.Follow(Nothing with { Open = [.. ids.Select(OpenOrder)] });

    private async Task<Notice> NoticeAsync(int id, NoticeKind kind)
    {
        Notice? Find() => _lease.Follow(Nothing).Notices.SingleOrDefault(each => each.Id == id && each.Kind == kind);
        await UntilAsync(() => Find() is not null);
        return Find()!;
    }

    private async Task UntilAsync(Func<bool> condition)
    {
        using var deadline = new CancellationTokenSource(TimeSpan.FromMinutes(1));
        while (!condition())
        {
            _time.Advance(Limit);
            await Task.Delay(5, deadline.Token);
        }
    }

    private sealed class FakeLauncher : ILauncher
    {
        public Func<SessionOrder, Client> Opens { get; set; } = _ => Running();

        public Action StartsMonitor { get; set; } = () => { };

        public Func<Task> Stops { get; set; } = () => Task.CompletedTask;

        public Task<Prepared> PrepareAsync(CancellationToken cancel) => Never<Prepared>();

        public void StartMonitor() => StartsMonitor();

        public Task<Enquiry?> EnquireAsync(Account account, CancellationToken cancel) => Never<Enquiry?>();

        public Client Open(SessionOrder order) => Opens(order);

        public async ValueTask DisposeAsync() => await Stops();
    }
}
