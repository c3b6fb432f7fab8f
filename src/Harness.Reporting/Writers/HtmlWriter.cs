using System.Diagnostics;
using System.Text.Encodings.Web;
using System.Text.Unicode;
using Fluid;
using Fluid.Values;
using Harness.Reporting.Charts;
using Harness.Reporting.Pages;

namespace Harness.Reporting.Writers;

/// <summary>One offline file without scripts.</summary>
internal static class HtmlWriter
{
    /// <summary>A longer word, such as a registry path, may be broken anywhere.</summary>
    private const int LongestWholeWord = 26;

    /// <summary>A shorter text, such as a name with hyphens, stays on one line.</summary>
    private const int LongestUnwrapped = 16;

    private static readonly IFluidTemplate Template = new FluidParser().Parse(Resource("page.liquid"));

    public static HtmlEncoder Encoder { get; } = HtmlEncoder.Create(UnicodeRanges.All);

    /// <param name="folder">Where the page will lie. Without it, there are no links to other reports.</param>
    public static string ForScreen(Layout layout, string? folder) => Render(layout, folder, isDocument: false);

    public static string ForPrint(Layout layout) => Render(layout, folder: null, isDocument: true);

    private static string Render(Layout layout, string? folder, bool isDocument)
    {
        ChartPicture? Narrow(Chart chart) => chart.Wide && !isDocument ? chart.NarrowPicture() : null;
        var charts = layout.Page.Charts().Distinct();
        // The charts are drawn ahead on all cores. Each keeps its pictures for the template.
        Parallel.ForEach(charts, chart =>
        {
            _ = chart.Picture();
            _ = Narrow(chart);
        });

        var options = new TemplateOptions { MemberAccessStrategy = UnsafeMemberAccessStrategy.Instance };
        void Filter<T>(string name, Func<T?, object?> apply) =>
            options.Filters.AddFilter(name, (input, _, _) =>
                FluidValue.Create(apply((T?)input.ToObjectValue()), options)
            );

        Filter<Chart>("picture", chart => chart!.Picture());
        Filter<Chart>("narrow_picture", chart => Narrow(chart!));
        Filter<Logo>("base64", logo => Convert.ToBase64String(logo!.Bytes));
        Filter<string>("address", file => file is null || folder is null ? null : Address(file, folder));
        Filter<string>("wrapping", text => Wrapping(text ?? ""));
        Filter<Block>("unknown", block => throw new UnreachableException($"The template cannot show a {block!.Kind}."));

        var context = new TemplateContext(options)
            .SetValue("layout", layout)
            .SetValue("page", layout.Page)
            .SetValue("theme", layout.Theme)
            .SetValue("paper", layout.Theme.Brand.Paper.ToString())
            .SetValue("is_document", isDocument)
            .SetValue("css", Resource("page.css"));
        return Template.Render(context, Encoder);
    }

    private static string Address(string file, string folder)
    {
        var path = Path.GetRelativePath(Path.GetFullPath(Path.Combine(folder, ".")), Path.GetFullPath(file));
        var isOnOtherDrive = Path.IsPathRooted(path);
        return isOnOtherDrive
            ? new Uri(path).AbsoluteUri
            : string.Join('/', path.Split(Path.DirectorySeparatorChar).Select(Uri.EscapeDataString));
    }

    private static string Wrapping(string text)
    {
        if (text.Split('\n').All(line => line.Length <= LongestUnwrapped))
            return "whole";
        return text.Split(' ', '\n').Any(word => word.Length > LongestWholeWord) ? "long" : "words";
    }

    public static string Resource(string name)
    {
        using var reader = new StreamReader(typeof(HtmlWriter).Assembly.GetManifestResourceStream(name)!);
        return reader.ReadToEnd();
    }
}
