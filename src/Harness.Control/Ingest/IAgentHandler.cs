using System.Net;
using Harness.Protocol.Messages;

namespace Harness.Control.Ingest;

/// <summary>Answers agents. Null tells an agent that there is nothing for it here, and it then ends.</summary>
internal interface IAgentHandler
{
    /// <summary>Null for a handler that asks no questions.</summary>
    MonitorRegistry? Monitors => null;

    Assignment? CheckIn(CheckIn hello);

    Receipt? Receive(EventBatch batch);

    /// <returns>Whether it was asked for.</returns>
    Task<bool> ReceiveTraceAsync(string agent, Stream gzipped) => Task.FromResult(false);

    /// <returns>Its path in the run's folder; null when it is not kept.</returns>
    string? ReceivePicture(string agent, byte[] png) => null;

    void NoteWrongKey(IPAddress? from) { }

    /// <summary>A connection ended before its first request.</summary>
    void NoteHangUp(IPAddress? from) { }
}
