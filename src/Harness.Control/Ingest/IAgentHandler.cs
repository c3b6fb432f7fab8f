using System.Net;
using Harness.Protocol.Messages;

namespace Harness.Control.Ingest;

/// <summary>Answers agents. Null tells an agent that there is nothing for it here, and it then ends.</summary>
internal interface IAgentHandler
{
    /// <summary>The monitors that can be asked questions; null for a handler that asks none.</summary>
    MonitorRegistry? Monitors => null;

    Assignment? CheckIn(CheckIn hello);

    Receipt? Receive(EventBatch batch);

    /// <returns>Whether this agent's trace was asked for.</returns>
    Task<bool> ReceiveTraceAsync(string agent, Stream gzipped) => Task.FromResult(false);

    /// <returns>The picture's path in the run's folder; null when it is not kept.</returns>
    string? ReceivePicture(string agent, byte[] png) => null;

    void NoteWrongKey(IPAddress? from) { }

    /// <summary>A connection ended before its first request.</summary>
    void NoteHangUp(IPAddress? from) { }
}
