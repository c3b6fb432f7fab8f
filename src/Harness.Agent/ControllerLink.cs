using System.Net;
using System.Text.Json;
using System.Text.Json.Serialization.Metadata;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Agent;

/// <summary>Requests to the controller. An <see cref="IOException"/> is worth another try; bad input is not.</summary>
internal sealed class ControllerLink : IDisposable
{
    private readonly string _settingsFile;
    private readonly HttpClient _client;
    private bool _wrongCertificate;

    public ControllerLink(string settingsFile)
    {
        _settingsFile = settingsFile;
        _client = ReadSettings().CreateClient(Wire.AnswerLimit, () => _wrongCertificate = true);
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
            return response.StatusCode switch
            {
                HttpStatusCode.OK => JsonSerializer.Deserialize(response.Content.ReadAsStream(), replyType),
                HttpStatusCode.Gone => null,
                HttpStatusCode.Unauthorized => throw Stale("refused this agent's key"),
                var status => throw new IOException(
                    $"The controller at {_client.BaseAddress} answered with status {(int)status}."
                ),
            };
        }
        catch (Exception error) when (error is HttpRequestException or OperationCanceledException)
        {
            throw _wrongCertificate
                ? Stale("has a certificate that does not match the pin")
                : new IOException($"The controller at {_client.BaseAddress} does not answer: {error.Message}", error);
        }
    }

    public string Resolve(string route) => new Uri(_client.BaseAddress!, route).AbsoluteUri;

    /// <returns>What the controller says about it.</returns>
    public string Upload(string route, string file, TimeSpan limit)
    {
        using var patient = ReadSettings().CreateClient(limit);
        using var request = new HttpRequestMessage(HttpMethod.Post, route)
        {
            Content = new StreamContent(File.OpenRead(file)),
        };
        try
        {
            using var response = patient.Send(request).EnsureSuccessStatusCode();
            return new StreamReader(response.Content.ReadAsStream()).ReadToEnd();
        }
        catch (Exception error) when (error is HttpRequestException or OperationCanceledException)
        {
            throw new IOException($"The controller did not take the file: {error.Message}", error);
        }
    }

    public void Dispose() => _client.Dispose();

    private BadInputException Stale(string what) =>
        new(
            $"The controller at {_client.BaseAddress} {what}. Replace {_settingsFile} with the file that `vdi-harness check` writes."
        );

    private AgentSettings ReadSettings()
    {
        try
        {
            var settings = JsonSerializer.Deserialize(File.ReadAllText(_settingsFile), Wire.Default.AgentSettings);
            return
                settings is { Pin: not null, Key: { } key }
                && !key.Any(char.IsControl)
                && Uri.TryCreate(settings.Address, UriKind.Absolute, out var address)
                && address.Scheme == Uri.UriSchemeHttps
                ? settings
                : throw new JsonException();
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or JsonException)
        {
            var why =
                error is JsonException ? "It must be JSON with an https address, a pin and a key." : error.Message;
            throw new BadInputException(
                $"The agent's settings cannot be read from {_settingsFile}. {why} `vdi-harness check` writes this file."
            );
        }
    }
}
