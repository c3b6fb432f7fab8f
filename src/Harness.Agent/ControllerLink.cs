using System.Net;
using System.Net.Sockets;
using System.Text.Json;
using System.Text.Json.Serialization.Metadata;
using Harness.Agent.Logging;
using Harness.Protocol.Messages;

namespace Harness.Agent;

/// <summary>Sends requests to the controller. Each failure is a <see cref="ControllerException"/>.</summary>
internal sealed class ControllerLink : IDisposable
{
    private readonly string _settingsFile;
    private readonly Func<TimeSpan, Action, HttpClient> _connect;
    private readonly HttpClient _client;
    private bool _wrongCertificate;

    /// <param name="connect">
    /// Makes a client with a time limit, which calls the action when it meets a wrong certificate.
    /// </param>
    public ControllerLink(string settingsFile, Func<TimeSpan, Action, HttpClient> connect)
    {
        _settingsFile = settingsFile;
        _connect = connect;
        _client = Connect(Wire.AnswerLimit);
    }

    public static ControllerLink Open(string settingsFile, AgentLog log)
    {
        var settings = ReadSettings(settingsFile);
        log.Secret = settings.Key;
        return new ControllerLink(settingsFile, settings.CreateClient);
    }

    /// <returns>Null when the controller has no run for this agent.</returns>
    public TReply? Post<TRequest, TReply>(
        string route,
        TRequest message,
        JsonTypeInfo<TRequest> requestType,
        JsonTypeInfo<TReply> replyType
    )
        where TReply : class
    {
        using var request = new HttpRequestMessage(HttpMethod.Post, route)
        {
            Content = new ByteArrayContent(JsonSerializer.SerializeToUtf8Bytes(message, requestType)),
        };
        try
        {
            using var response = _client.Send(request);
            if (response.StatusCode == HttpStatusCode.Gone)
                return null;
            if (response.StatusCode != HttpStatusCode.OK)
                throw FailureOf(response.StatusCode, route);

            return JsonSerializer.Deserialize(response.Content.ReadAsStream(), replyType) ?? throw new JsonException();
        }
        catch (JsonException)
        {
            throw BadReply("sent a reply that the agent cannot read");
        }
        catch (Exception error) when (error is HttpRequestException or OperationCanceledException)
        {
            throw FailureOf(error);
        }
    }

    public string Resolve(string route) => new Uri(_client.BaseAddress!, route).AbsoluteUri;

    /// <returns>The text of the controller's reply.</returns>
    public string Upload(string route, string file, TimeSpan limit)
    {
        using var client = Connect(limit);
        using var request = new HttpRequestMessage(HttpMethod.Post, route)
        {
            Content = new StreamContent(File.OpenRead(file)),
        };
        try
        {
            using var response = client.Send(request).EnsureSuccessStatusCode();
            return new StreamReader(response.Content.ReadAsStream()).ReadToEnd();
        }
        catch (Exception error) when (error is HttpRequestException or OperationCanceledException)
        {
            throw new IOException($"The controller did not take the file: {error.Message}", error);
        }
    }

    public ControllerException BadReply(string what) => new(AgentLogKind.BadReply, Sentence(what));

    public void Dispose() => _client.Dispose();

    private static AgentSettings ReadSettings(string file)
    {
        try
        {
            var settings = JsonSerializer.Deserialize(File.ReadAllText(file), Wire.Default.AgentSettings);
            return IsValid(settings) ? settings! : throw new JsonException();
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or JsonException)
        {
            var why =
                error is JsonException ? "It must be JSON with an https address, a pin and a key." : error.Message;
            throw new ControllerException(
                AgentLogKind.BadSettings,
                $"The agent's settings cannot be read from {file}. {why} `vdi-harness check` writes this file."
            );
        }
    }

    private static bool IsValid(AgentSettings? settings) =>
        settings is { Pin: not null, Key: { } key }
        && !key.Any(char.IsControl)
        && Uri.TryCreate(settings.Address, UriKind.Absolute, out var address)
        && address.Scheme == Uri.UriSchemeHttps;

    private HttpClient Connect(TimeSpan limit) => _connect(limit, () => _wrongCertificate = true);

    private ControllerException FailureOf(HttpStatusCode status, string route) =>
        status switch
        {
            HttpStatusCode.Unauthorized => OutdatedSettings(AgentLogKind.WrongKey, "refused this agent's key"),
            HttpStatusCode.RequestTimeout or HttpStatusCode.ServiceUnavailable => new(
                AgentLogKind.NoAnswer,
                Sentence($"is too busy to answer (status {(int)status})")
            ),
            _ => BadReply($"answered {route} with status {(int)status}"),
        };

    private ControllerException FailureOf(Exception error)
    {
        if (_wrongCertificate)
            return OutdatedSettings(AgentLogKind.WrongCertificate, "has a certificate that does not match the pin");

        var failedToConnect =
            error is HttpRequestException
            {
                HttpRequestError: HttpRequestError.ConnectionError or HttpRequestError.NameResolutionError
            };
        // A host that is overloaded, or out of buffers, fails to connect too.
        var mayBeLoad =
            error.InnerException is SocketException
            {
                SocketErrorCode: SocketError.TimedOut
                    or SocketError.NoBufferSpaceAvailable
                    or SocketError.TooManyOpenSockets
            };
        var kind = failedToConnect && !mayBeLoad ? AgentLogKind.Unreachable : AgentLogKind.NoAnswer;
        return new(kind, Sentence($"does not answer: {error.Message.TrimEnd('.')}"), error);
    }

    private ControllerException OutdatedSettings(AgentLogKind kind, string what) =>
        new(kind, $"{Sentence(what)} Replace {_settingsFile} with the file that `vdi-harness check` writes.");

    private string Sentence(string what) => $"The controller at {_client.BaseAddress} {what}.";
}
