using DocumentFormat.OpenXml.Drawing.Wordprocessing;
using DocumentFormat.OpenXml.Packaging;
using Harness.Reporting.Charts;
using Drawing = DocumentFormat.OpenXml.Drawing;
using Pictures = DocumentFormat.OpenXml.Drawing.Pictures;
using Words = DocumentFormat.OpenXml.Wordprocessing;

namespace Harness.Reporting.Writers.Word;

/// <summary>Lengths are in twips.</summary>
internal sealed class WordPictures(MainDocumentPart main)
{
    private const int EmusPerTwip = 635;
    private const double WidestLogo = 3000;
    private const double HighestLogo = 1000;
    private const double HighestChart = 12_500;

    private uint _count;

    public Words.Run Of(Logo logo)
    {
        var scale = Math.Min(WidestLogo / logo.Width, HighestLogo / logo.Height);
        return Add(logo.Bytes, logo.MediaType, "Logo", scale * logo.Width, scale * logo.Height);
    }

    public Words.Run Of(Chart chart, int width)
    {
        var picture = chart.Picture();
        var scale = Math.Min((double)width / picture.Width, HighestChart / picture.Height);
        return Add(picture.Png, "image/png", $"Chart: {chart.Title}", scale * picture.Width, scale * picture.Height);
    }

    private Words.Run Add(byte[] bytes, string mediaType, string description, double width, double height)
    {
        var part = main.AddImagePart(mediaType);
        using (var content = new MemoryStream(bytes))
            part.FeedData(content);

        var id = ++_count;
        var name = $"Picture {id}";
        var size = new Drawing.Extents { Cx = (long)(EmusPerTwip * width), Cy = (long)(EmusPerTwip * height) };
        var picture = new Pictures.Picture(
            new Pictures.NonVisualPictureProperties(
                new Pictures.NonVisualDrawingProperties { Id = id, Name = name },
                new Pictures.NonVisualPictureDrawingProperties()
            ),
            new Pictures.BlipFill(
                new Drawing.Blip { Embed = main.GetIdOfPart(part) },
                new Drawing.Stretch(new Drawing.FillRectangle())
            ),
            new Pictures.ShapeProperties(
                new Drawing.Transform2D(new Drawing.Offset { X = 0, Y = 0 }, size),
                new Drawing.PresetGeometry { Preset = Drawing.ShapeTypeValues.Rectangle }
            )
        );
        var inline = new Inline(
            new Extent { Cx = size.Cx.Value, Cy = size.Cy.Value },
            new DocProperties
            {
                Id = id,
                Name = name,
                Description = XmlText.Storable(description),
            },
            new Drawing.Graphic(new Drawing.GraphicData(picture) { Uri = picture.NamespaceUri })
        );
        return new Words.Run(new Words.Drawing(inline));
    }
}
