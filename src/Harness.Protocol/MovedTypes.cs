using System.Runtime.CompilerServices;
using Harness.Protocol;

// Release 0.1.0 had these types in this assembly. Programs that were built against it find them in Harness.Platform.
[assembly: TypeForwardedTo(typeof(BadInputException))]
[assembly: TypeForwardedTo(typeof(ExitCodes))]
[assembly: TypeForwardedTo(typeof(ForeignXml))]
[assembly: TypeForwardedTo(typeof(Programs))]
[assembly: TypeForwardedTo(typeof(RunFailedException))]
