using System.Net;
using System.Net.Sockets;
using System.Text.Json;
using CsCheck;
using Harness.Agent;
using Harness.Agent.Logging;
using Harness.Protocol.Messages;
using Microsoft.Extensions.Time.Testing;

namespace Harness.Tests.Agent;

public sealed class UplinkTests : IDisposable
{
    private static readonly TimeSpan Patience = TimeSpan.FromMinutes(2);

    private readonly Scratch _scratch = new();
    private readonly FakeTimeProvider _time = new();
    private readonly FakeController _controller = new();
    private readonly ControllerLink _link;
    private readonly Uplink _uplink;

    public UplinkTests()
    {
        var log = new AgentLog(_time);
        log.Open(_scratch["agent.log"]);
        _link = new ControllerLink("settings.json", (_, wrongCertificate) =>
        {
            _controller.WrongCertificate = wrongCertificate;
            return new HttpClient(_controller) { BaseAddress = new Uri("https://127.0.0.1:1") };
        });
        _uplink = new Uplink(_link, log, _time);
    }

    private IEnumerable<AgentLogKind> Logged =>
        AgentLogEntry.Parse(File.ReadAllText(_scratch["agent.log"])).Select(entry => entry.Kind);

    public void Dispose()
    {
        _uplink.Dispose();
        _link.Dispose();
        _controller.Dispose();
        _scratch.Dispose();
    }

    [Theory]
    [InlineData(400, "", AgentLogKind.BadReply)]
    [InlineData(413, "", AgentLogKind.BadReply)]
    [InlineData(500, "", AgentLogKind.BadReply)]
    [InlineData(401, "", AgentLogKind.WrongKey)]
    [InlineData(410, "", AgentLogKind.RunOver)]
    [InlineData(200, "<html>Sign in</html>", AgentLogKind.BadReply)]
    [InlineData(200, "null", AgentLogKind.BadReply)]
    [InlineData(200, """{"next":99}""", AgentLogKind.BadReply)]
    [InlineData(200, """{"next":-1}""", AgentLogKind.BadReply)]
    public void An_answer_that_is_no_receipt_ends_the_agent_at_once_with_its_kind(
        int status,
        string body,
        AgentLogKind kind
    )
    {
        CheckIn();
        _controller.Instead = () => new((HttpStatusCode)status) { Content = new StringContent(body) };

        Assert.Equal(kind, Assert.Throws<ControllerException>(() => _uplink.Send()).Kind);
        Assert.Equal([kind], Logged);
    }

    [Fact]
    public void A_check_in_that_is_answered_with_other_JSON_is_a_bad_reply()
    {
        _controller.Instead = () => new(HttpStatusCode.OK) { Content = new StringContent("{}") };

        Assert.Equal(AgentLogKind.BadReply, Assert.Throws<ControllerException>(CheckIn).Kind);
    }

    [Fact]
    public void An_outage_is_borne_until_the_patience_ends_and_is_logged_once()
    {
        CheckIn();
        _controller.Instead = Refuse;
        Assert.False(_uplink.Send());
        _time.Advance(Patience - TimeSpan.FromSeconds(1));
        Assert.False(_uplink.Send());
        _time.Advance(TimeSpan.FromSeconds(1));

        Assert.Throws<ControllerException>(() => _uplink.Send());
        Assert.Equal([AgentLogKind.Unreachable], Logged);
    }

    [Fact]
    public void An_answer_renews_the_patience()
    {
        CheckIn();
        for (var outage = 0; outage < 2; outage++)
        {
            _controller.Instead = Refuse;
            _uplink.Send();
            _time.Advance(0.9 * Patience);
            _uplink.Send();
            _controller.Instead = null;
            _uplink.Send();
        }

        Assert.Equal(
            [AgentLogKind.Unreachable, AgentLogKind.Recovered, AgentLogKind.Unreachable, AgentLogKind.Recovered],
            Logged
        );
    }

    [Fact]
    public void A_closed_port_ends_a_check_in_at_once_since_a_real_user_meets_one_every_day()
    {
        _controller.Instead = Refuse;

        Assert.Equal(AgentLogKind.Unreachable, Assert.Throws<ControllerException>(CheckIn).Kind);
        Assert.Equal(1, _controller.Requests);
    }

    [Fact]
    public async Task A_starved_session_goes_on_checking_in_for_minutes()
    {
        _controller.Instead = () =>
        {
            _time.Advance(TimeSpan.FromMinutes(1));
            if (_controller.Requests == 5)
                _controller.Instead = null;
            throw new TaskCanceledException();
        };

        var checkIn = Task.Run(CheckIn);
        while (!checkIn.IsCompleted)
        {
            _time.Advance(TimeSpan.FromMilliseconds(100));
            await Task.Delay(10);
        }

        Assert.NotNull(await checkIn);
        Assert.Equal(6, _controller.Requests);
    }

    [Fact]
    public void A_wrong_certificate_is_not_an_outage()
    {
        _controller.Instead = () =>
        {
            _controller.WrongCertificate!();
            throw new HttpRequestException(HttpRequestError.SecureConnectionError);
        };

        Assert.Equal(AgentLogKind.WrongCertificate, Assert.Throws<ControllerException>(CheckIn).Kind);
    }

    [Fact]
    public async Task A_check_in_that_gets_no_answer_is_tried_again()
    {
        _controller.Instead = () =>
        {
            _controller.Instead = null;
            throw new TaskCanceledException();
        };

        var checkingIn = Task.Run(CheckIn);
        while (!checkingIn.IsCompleted)
        {
            _time.Advance(
                TimeSpan.FromMilliseconds(_controller.Requests == 1 && File.Exists(_scratch["agent.log"]) ? 100 : 0)
            );
            await Task.Delay(5);
        }

        Assert.NotNull(await checkingIn);
        Assert.Equal([AgentLogKind.NoAnswer, AgentLogKind.Recovered], Logged);
    }

    [Fact]
    public void Whichever_receipts_are_lost_each_event_is_stored_once_and_in_order() =>
        Gen.Select(Gen.Int[0, 700], Gen.Bool)
            .Array[1, 6]
            .Check(
                rounds =>
                {
                    using var test = new UplinkTests();
                    test.CheckIn();
                    var recorded = 0;
                    foreach (var (count, losesReceipt) in rounds.Append((0, false)))
                    {
                        for (var i = 0; i < count; i++)
                            test._uplink.Record(new AgentEvent(EventKind.Timer, recorded++));
                        test._controller.LosesReceipts = losesReceipt;
                        test._uplink.Send();
                    }
                    Assert.True(test._uplink.IsEmpty);
                    Assert.Equal(
                        Enumerable.Range(0, recorded),
                        test._controller.Stored.Values.Select(each => (int)each.AtMs)
                    );
                },
                count: 20
            );

    private static HttpResponseMessage Refuse() =>
        throw new HttpRequestException(
            HttpRequestError.ConnectionError,
            "Connection refused",
            new SocketException((int)SocketError.ConnectionRefused)
        );

    private Assignment? CheckIn() => _uplink.CheckIn(AgentRole.Session, "ann", CancellationToken.None);

    private sealed class FakeController : HttpMessageHandler
    {
        public Func<HttpResponseMessage>? Instead { get; set; }

        public Action? WrongCertificate { get; set; }

        public bool LosesReceipts { get; set; }

        public int Requests { get; private set; }

        public SortedDictionary<long, AgentEvent> Stored { get; } = [];

        protected override HttpResponseMessage Send(HttpRequestMessage request, CancellationToken cancellationToken)
        {
            Requests++;
            if (Instead is not null)
                return Instead();
            if (request.RequestUri!.AbsolutePath == Wire.CheckInRoute)
                return Json(
                    JsonSerializer.Serialize(new(TimeSpan.FromSeconds(5), Patience, null), Wire.Default.Assignment)
                );

            var batch = JsonSerializer.Deserialize(
                request.Content!.ReadAsStream(cancellationToken),
                Wire.Default.EventBatch
            )!;
            for (var i = 0; i < batch.Events.Count; i++)
                Stored.TryAdd(batch.First + i, batch.Events[i]);
            return LosesReceipts
                ? throw new TaskCanceledException()
                : Json(JsonSerializer.Serialize(new(batch.First + batch.Events.Count, false), Wire.Default.Receipt));
        }

        protected override Task<HttpResponseMessage> SendAsync(
            HttpRequestMessage request,
            CancellationToken cancellationToken
        ) => Task.FromResult(Send(request, cancellationToken));

        private static HttpResponseMessage Json(string text) =>
            new(HttpStatusCode.OK) { Content = new StringContent(text) };
    }
}
