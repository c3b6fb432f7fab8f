namespace Harness.Launching.Rdp.Checks;

/// <param name="difference">How the library differs from what the connector needs, as the end of a sentence.</param>
internal sealed class LibraryMisfitException(string difference) : Exception(difference);
