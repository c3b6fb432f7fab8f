using Microsoft.Playwright;

namespace Harness.Web;

/// <summary>
/// Notices pages that did not come. An error page is quick, and would otherwise pass for a fast answer.
/// </summary>
internal sealed class ServerErrors
{
    private const int FirstServerError = 500;

    private string? _ofTab;
    private string? _ofFrame;

    public ServerErrors(IBrowserContext context)
    {
        context.Response += (_, response) =>
        {
            if (response.Status >= FirstServerError)
                Note(response.Request, $"answered with status {response.Status}");
        };
        context.RequestFailed += (_, request) =>
        {
            // A download, and a page that the next one overtakes, are aborted.
            if (request.Failure?.Contains("ERR_ABORTED", StringComparison.Ordinal) == false)
                Note(request, $"did not load ({request.Failure})");
        };
    }

    /// <summary>
    /// The latest error of any request. One in the background fails no step, but may be why an element never comes.
    /// </summary>
    public string? Latest { get; private set; }

    /// <summary>An address without its query, which can hold a ticket.</summary>
    public static string PlaceOf(string address) => address.Split('?', '#', ';')[0];

    public void Clear()
    {
        _ofTab = null;
        _ofFrame = null;
        Latest = null;
    }

    /// <param name="worksInFrame">
    /// Otherwise a frame's error is none of the step's business: it may be an advertisement.
    /// </param>
    public void ThrowIfAny(bool worksInFrame)
    {
        if (_ofTab is { } tabError)
            throw new InvalidOperationException(tabError);
        if (worksInFrame && _ofFrame is { } frameError)
            throw new InvalidOperationException(frameError);
    }

    /// <returns>Null for a new tab's first request, which comes before its frame.</returns>
    public static IFrame? FrameOf(IRequest request)
    {
        try
        {
            return request.Frame;
        }
        catch (PlaywrightException)
        {
            return null;
        }
    }

    private void Note(IRequest request, string what)
    {
        Latest = $"{PlaceOf(request.Url)} {what}";
        if (!request.IsNavigationRequest)
            return;
        if (FrameOf(request)?.ParentFrame is null)
            _ofTab ??= Latest;
        else
            _ofFrame ??= Latest;
    }
}
