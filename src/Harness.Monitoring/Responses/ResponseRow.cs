using Harness.Analysis.Runs;

namespace Harness.Monitoring.Responses;

/// <summary>A response, and the line of the file that it came from.</summary>
internal readonly record struct ResponseRow(int Line, Response Response);
