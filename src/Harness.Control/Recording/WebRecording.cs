using Harness.Control.Inputs;
using Harness.Protocol;
using Harness.Protocol.Files;
using Harness.Protocol.Workloads;
using Harness.Web;

namespace Harness.Control.Recording;

/// <param name="Data">
/// A data file. What the person types from one of its rows becomes that column's placeholder.
/// </param>
/// <param name="Browser">The browser's program; null for the one that is installed.</param>
public sealed record RecordOrder(string Address, string Workload, string? Data, string? Browser);

/// <summary>Turns what a person does in a browser into a workload.</summary>
public sealed record WebRecording(
    string Workload,
    int Steps,
    IReadOnlyList<string> Timers,
    IReadOnlyDictionary<string, SecretSource> Secrets,
    IReadOnlyList<string> Warnings
)
{
    /// <param name="ready">Called when the person can begin.</param>
    public static async Task<WebRecording> RunAsync(RecordOrder order, Action ready, CancellationToken stop)
    {
        // All that can be refused is refused before the person's work.
        var address = SiteOf(order.Address);
        if (Path.Exists(order.Workload))
        {
            throw new BadInputException(
                $"{order.Workload} exists, and a recording replaces no file. Choose another name with --out."
            );
        }

        WholeFile.RequireWritable(order.Workload);
        var data = order.Data is null ? null : new DataFile(order.Data, columns: [], sessions: 1).Rows();

        var transcript = new Transcript(address.AbsoluteUri);
        void Heard(RecorderEvent heard)
        {
            transcript.Add(heard);
            if (heard.Kind == "ready")
                ready();
        }

        var fault = await Recorder.RunAsync(address, order.Browser, Heard, stop);
        transcript.Passwords.ForEach(Logging.Secrets.Add);
        if (transcript.Steps().Count == 1)
        {
            var browserSaid = fault is null ? "" : $" The browser said: {fault}";
            throw new RunFailedException($"Nothing was recorded, so no file was written.{browserSaid}");
        }

        return Save(order, transcript, data, fault);
    }

    private static Uri SiteOf(string text)
    {
        if (!Uri.TryCreate(text, UriKind.Absolute, out var address) || address.Scheme is not ("http" or "https"))
            throw new BadInputException("The address must begin with https:// or http://.");
        if (address.UserInfo.Length > 0)
            throw new BadInputException("Leave the user and the password out of the address.");
        return address;
    }

    private static WebRecording Save(
        RecordOrder order,
        Transcript transcript,
        List<Dictionary<string, string>>? data,
        string? fault
    )
    {
        var workload = new RecordedWorkload(transcript, data);
        var folder = Path.GetDirectoryName(Path.GetFullPath(order.Workload))!;
        var dataPath = order.Data is null ? null : Path.GetRelativePath(folder, order.Data).Replace('\\', '/');
        WholeFile.Write(order.Workload, workload.Write(Path.GetFileNameWithoutExtension(order.Workload), dataPath));

        var warnings = transcript.LeftOut.ConvertAll(action => $"No step can do this, so it is left out: {action}.");
        warnings.AddRange(workload.Warnings);
        if (data is not null && !workload.UsesData)
            warnings.Add($"Nothing that you typed is in {order.Data}, so every session would type the same.");
        if (fault is not null)
            warnings.Add($"The recording ended early: {fault}");
        return new(order.Workload, workload.StepCount, workload.Timers, workload.Secrets, warnings);
    }
}
