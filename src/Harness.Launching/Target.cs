using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Protocol.Workloads;

namespace Harness.Launching;

public enum ConnectorKind
{
    Local,
    Rdp,
    Freerdp,
    Command,
    Citrix,
    Mstsc,
    Browser,

    /// <summary>It opens no session, and has no launcher.</summary>
    Model,
}

public enum PasswordRoute
{
    None,
    Stdin,
    Environment,
    CommandLine,
}

/// <summary>The connectors that read a key. With any other, the key is a mistake.</summary>
[AttributeUsage(AttributeTargets.Property)]
internal sealed class ForAttribute(params ConnectorKind[] connectors) : Attribute
{
    public IReadOnlyList<ConnectorKind> Connectors => connectors;
}

/// <summary>What is tested, and how a session is opened on it: the <c>target</c> section of a scenario.</summary>
public sealed record Target
{
    [Description("How a session is opened."), Required]
    public ConnectorKind Connector { get; init; }

    [Description("The session host or broker as HOST or HOST:PORT; for citrix and browser, the site's URL.")]
    [For(
        ConnectorKind.Rdp,
        ConnectorKind.Freerdp,
        ConnectorKind.Mstsc,
        ConnectorKind.Command,
        ConnectorKind.Citrix,
        ConnectorKind.Browser
    )]
    public string? Address { get; init; }

    [Description("local: confine the sessions to this many CPUs."), Range(1, 1024)]
    [For(ConnectorKind.Local)]
    public int? Cpus { get; init; }

    [Description("The client program and its arguments. For command and citrix they hold placeholders.")]
    [For(ConnectorKind.Freerdp, ConnectorKind.Mstsc, ConnectorKind.Command, ConnectorKind.Citrix)]
    public IReadOnlyList<string>? Client { get; init; }

    [Description("Further options of FreeRDP, as its stock client takes them, such as /gfx:AVC444.")]
    [For(ConnectorKind.Rdp, ConnectorKind.Freerdp)]
    public IReadOnlyList<string>? Options { get; init; }

    [Description("rdp: time key presses at the launcher, each until the frame that answers it.")]
    [For(ConnectorKind.Rdp)]
    public KeyToFrame? KeyToFrame { get; init; }

    [Description(
        "The SHA-256 fingerprint of the server's certificate, or for RDP also 'ignore'. "
            + "Without it the certificate must be trusted."
    )]
    [For(ConnectorKind.Rdp, ConnectorKind.Freerdp, ConnectorKind.Mstsc, ConnectorKind.Citrix, ConnectorKind.Browser)]
    public string? Certificate { get; init; }

    [Description("The size of each desktop. The default is 1920x1080.")]
    [For(ConnectorKind.Rdp, ConnectorKind.Freerdp, ConnectorKind.Mstsc, ConnectorKind.Citrix, ConnectorKind.Browser)]
    public string? Resolution { get; init; }

    [Description(
        "RDP: what sends a logon through the broker to a collection, "
            + "such as 'tsv://MS Terminal Services Plugin.1.Farm'."
    )]
    [For(ConnectorKind.Rdp, ConnectorKind.Freerdp, ConnectorKind.Mstsc)]
    public string? LoadBalanceInfo { get; init; }

    [Description("RDP: the RD Gateway, as HOST or HOST:PORT. It gets the session's account.")]
    [For(ConnectorKind.Rdp, ConnectorKind.Freerdp, ConnectorKind.Mstsc)]
    public string? Gateway { get; init; }

    [Description("mstsc: the thumbprint of a certificate on the launcher, with which rdpsign signs each .rdp file.")]
    [For(ConnectorKind.Mstsc)]
    public string? SignWith { get; init; }

    [Description("citrix: the name or the id of the desktop or the application.")]
    [For(ConnectorKind.Citrix)]
    public string? Resource { get; init; }

    [Description("citrix: how long to wait while the broker says to retry. The default is 2m.")]
    [For(ConnectorKind.Citrix)]
    public TimeSpan? BrokerWait { get; init; }

    [Description("citrix: before a run, ask the broker about every account's sessions. The default is true.")]
    [For(ConnectorKind.Citrix)]
    public bool? FindLeftovers { get; init; }

    [Description("Send passwords over plain http to another machine.")]
    [For(ConnectorKind.Citrix, ConnectorKind.Browser)]
    public bool? AllowHttp { get; init; }

    [Description(
        "browser: what a user does on the site until the session opens. A step with a name is a stage of the logon."
    )]
    [For(ConnectorKind.Browser)]
    public IReadOnlyList<Step>? Steps { get; init; }

    [Description("browser: what is done at the end of each session.")]
    [For(ConnectorKind.Browser)]
    public IReadOnlyList<Step>? StopSteps { get; init; }

    [Description("browser: the element that the site shows for a wrong password.")]
    [For(ConnectorKind.Browser)]
    public string? RejectedWhen { get; init; }

    [Description("browser: further sites that it may reach, each as HOST or HOST:PORT.")]
    [For(ConnectorKind.Browser)]
    public IReadOnlyList<string>? Sites { get; init; }

    [Description("browser: which one, and how it is started.")]
    [For(ConnectorKind.Browser)]
    public BrowserSettings? Browser { get; init; }

    [Description("command: a program and its arguments, run for each session at its end.")]
    [For(ConnectorKind.Command)]
    public IReadOnlyList<string>? Stop { get; init; }

    [Description("command: the client has connected when it prints a line with this text.")]
    [For(ConnectorKind.Command)]
    public string? ConnectedWhen { get; init; }

    [Description(
        "The client exits with code 0 while the session goes on. The default is true only for citrix on Windows."
    )]
    [For(ConnectorKind.Command, ConnectorKind.Citrix)]
    public bool? Detaches { get; init; }

    [Description(
        "command: how the client gets the password. On a command line, other users of the launcher can read it."
    )]
    [For(ConnectorKind.Command)]
    public PasswordRoute? PasswordVia { get; init; }

    [Description("command: the exit codes with which the client says that the password was rejected.")]
    [For(ConnectorKind.Command)]
    public IReadOnlyList<int>? RejectedCodes { get; init; }

    public bool NeedsPassword() =>
        Connector is not (ConnectorKind.Local or ConnectorKind.Command or ConnectorKind.Model)
        || PasswordVia is not (null or PasswordRoute.None);

    /// <summary>The address as a URL. Null when it is missing or not valid.</summary>
    public Uri? Endpoint() => EndpointOf(Address);

    internal Uri? GatewayEndpoint() => EndpointOf(Gateway);

    internal string ResolutionOrDefault() => Resolution ?? "1920x1080";

    private static Uri? EndpointOf(string? address)
    {
        if (address is null)
            return null;

        var url = address.Contains("://") ? address : $"tcp://{address}";
        if (!Uri.TryCreate(url, UriKind.Absolute, out var uri))
            return null;
        return uri.Host.Length > 0 ? uri : null;
    }
}
